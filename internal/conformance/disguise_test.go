package conformance

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/normalize"
)

// disguised returns a copy of v that means the same, with its order-free lists shuffled and about half of its values respelled.
func (p place) disguised(v any, random *rand.Rand) any {
	switch v := v.(type) {
	case object:
		members := object{}
		for _, name := range memberNames(v, nil) {
			members[name] = p.member(name).disguised(v[name], random)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = p.item().disguised(v[i], random)
		}
		if p.isOrderFree(v) && !p.is("onExitCodes.values") { // the server wants those sorted
			random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		}
		return items
	}
	if random.IntN(2) == 0 || v == "" || p.is("divisor") { // the server knows a divisor by its spelling
		return v
	}
	return p.read(v)
}

// exemption is an Ignore or an Initial rule on one place.
type exemption struct {
	at      path.Place
	initial bool
}

func (e exemption) rule() normalize.Rule {
	if e.initial {
		return normalize.Initial(e.at.String())
	}
	return normalize.Ignore(e.at.String())
}

// overlaps errs towards true where the items of a list have no names.
func (e exemption) overlaps(at path.Place) bool {
	a, _, _ := strings.Cut(string(e.at), "[*]")
	b, _, _ := strings.Cut(string(at), "[*]")
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// randomExemptions returns up to two. Most are on places where fresh differs from live, since those show whether a write honours them.
func randomExemptions(live, fresh object, random *rand.Rand) (exemptions []exemption) {
	var differing []path.Place
	for _, d := range mentions(nil).unmentioned("", content(live), content(fresh)) {
		differing = append(differing, d.at)
	}
	all := placesIn("", content(fresh))
	for range random.IntN(3) {
		from := all
		if len(differing) > 0 && random.IntN(3) > 0 {
			from = differing
		}
		at := from[random.IntN(len(from))]
		if mayBeExempt(at) && (len(exemptions) == 0 || !exemptions[0].overlaps(at)) {
			exemptions = append(exemptions, exemption{at, random.IntN(2) == 0})
		}
	}
	return exemptions
}

// mayBeExempt is false for what identifies an object or an item of a list, for an alias of
// another field, and for the type of a StatefulSet's strategy, whose absence decides another default.
func mayBeExempt(at path.Place) bool {
	last := string(at[strings.LastIndexByte(string(at), '.')+1:])
	return !slices.Contains([]path.Place{"apiVersion", "kind", "metadata", "metadata.namespace", "spec.updateStrategy.type"}, at) &&
		!slices.Contains(append([]string{"protocol", "whenUnsatisfiable", "serviceAccount"}, itemKeys...), last)
}

func placesIn(at path.Place, v any) (places []path.Place) {
	add := func(at path.Place, v any) { places = append(append(places, at), placesIn(at, v)...) }
	switch v := v.(type) {
	case object:
		for _, name := range memberNames(v, nil) {
			add(at.Member(name), v[name])
		}
	case []any:
		for _, item := range v {
			add(itemPlace(at, item), item)
		}
	}
	return places
}

// in returns the value that o has at the place, if the place names just one.
func (e exemption) in(o object) any {
	if values := valuesAt(o, e.at); len(values) == 1 && !strings.Contains(string(e.at), "[*]") {
		return values[0]
	}
	return nil
}
