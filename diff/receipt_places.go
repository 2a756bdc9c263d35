package diff

import (
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Two desired objects with one canonical form can still write different things. A receipt
// also holds the places where that may be so, named alike for every order and spelling.

// nextStep separates the steps of such a place.
const nextStep = "\x00"

// resets names the places where desired states a default or a zero, and live has
// something else. The canonical form leaves those out, but a write does not:
// `replicas: 1` undoes an autoscaler's 9, and no replicas at all do not.
func resets(v *view.View, desired, live view.Node) (places []string) {
	below := func(step string, desired, live view.Node) {
		for _, place := range resets(v, desired, live) {
			places = append(places, step+nextStep+place)
		}
	}
	if keys := live.Keys(); live.Kind() == value.List && keys != nil {
		want, have := v.Entries(&desired), v.Entries(&live)
		identities := v.Identities(want, keys)
		inLive, _ := view.Pair(identities, v.Identities(have, keys))
		for i, j := range inLive {
			if j >= 0 {
				below(identities[i], want[i].Node, have[j].Node)
			}
		}
		return places
	}
	if desired.Kind() != value.Object || live.Kind() != value.Object {
		return nil // anything else is written whole
	}
	want, have := v.OpenWritten(desired), v.OpenWritten(live)
	defer v.Release(&want)
	for _, m := range want.Members {
		stated, held := view.Slot{Member: m, Present: true}, have.Slot(m.Name)
		if m.Value.Kind() == value.Null || v.Identical(&want, &stated, &held) {
			continue
		}
		switch d, l := v.Child(&want, stated), v.Child(&have, held); {
		case d.Kind() == value.Object && !d.Field.Has(schema.Atomic), d.Kind() == value.List && d.Keys() != nil:
			below(m.Name, d, l)
		case v.IsDefault(&want, stated) && !v.Equal(d, l):
			places = append(places, m.Name)
		}
	}
	return places
}

// initialValues names the places where desired has an initial value, and says of each whether live has one.
func initialValues(v *view.View, desired, live view.Node) (places []string) {
	inLive := map[string]int{}
	visitInitial(v, live, "", func(place string) { inLive[place]++ })
	visitInitial(v, desired, "", func(place string) {
		state := "due"
		if inLive[place]--; inLive[place] >= 0 {
			state = "set"
		}
		places = append(places, place+nextStep+state)
	})
	return places
}

func visitInitial(v *view.View, n view.Node, place string, visit func(place string)) {
	switch {
	case n.Ignored():
	case n.Initial():
		if n.Pinned() {
			visit(place)
		}
	case !n.Rules().Ahead(rule.Initial):
	case n.Kind() == value.Object:
		o := v.Open(n)
		defer v.Release(&o)
		for _, m := range o.Members {
			visitInitial(v, v.Child(&o, view.Slot{Member: m, Present: true}), place+nextStep+m.Name, visit)
		}
	case n.Kind() == value.List:
		for _, e := range v.Entries(&n) {
			step := ""
			if keys := n.Keys(); keys != nil {
				step = v.Identity(e.IgnoringInitial(), keys)
			}
			visitInitial(v, e.Node, place+nextStep+step, visit)
		}
	default:
		if t := v.Text(&n); t != nil && t.IsTree {
			visitInitial(v, v.Tree(&n, t), place, visit)
		}
	}
}
