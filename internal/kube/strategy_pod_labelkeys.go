package kube

import (
	"slices"

	"github.com/steady/steady/internal/value"
)

// When it creates a pod, the server turns each of matchLabelKeys and
// mismatchLabelKeys into a requirement on the selector beside it.

// termList is where a pod has a list of things with a label selector.
type termList struct {
	path []string
	term []string // from an item to the selector's holder
}

func termLists() []termList {
	lists := []termList{{path: []string{"spec", "topologySpreadConstraints"}}}
	for _, affinity := range []string{"podAffinity", "podAntiAffinity"} {
		lists = append(lists,
			termList{path: []string{"spec", "affinity", affinity, "requiredDuringSchedulingIgnoredDuringExecution"}},
			termList{[]string{"spec", "affinity", affinity, "preferredDuringSchedulingIgnoredDuringExecution"}, []string{"podAffinityTerm"}})
	}
	return lists
}

// addLabelKeys gives a desired pod those requirements, for the keys that live has them for.
func addLabelKeys(desired, live value.Value) (completed value.Value, added bool) {
	labels := desired.Get("metadata", "labels").Members(nil)
	for _, list := range termLists() {
		liveTerms := live.Get(list.path...).Items()
		for i, item := range liveTerms {
			liveTerms[i] = item.Get(list.term...)
		}
		items, changed := desired.Get(list.path...).Items(), false
		for i, item := range items {
			term := item.Get(list.term...)
			if more := labelRequirements(term, labels, liveTerms); len(more) > 0 {
				all := append(term.Get("labelSelector", "matchExpressions").Items(), more...)
				where := append(slices.Clip(list.term), "labelSelector", "matchExpressions")
				items[i], changed = item.With(value.Value{}.WithItems(all), where...), true
			}
		}
		if changed {
			desired, added = desired.With(desired.Get(list.path...).WithItems(items), list.path...), true
		}
	}
	return desired, added
}

// labelRequirements returns what a term's selector lacks.
func labelRequirements(term value.Value, labels value.Members, liveTerms []value.Value) (requirements []value.Value) {
	if !isSet(term.Get("labelSelector")) {
		return nil
	}
	for _, keys := range [][2]string{{"matchLabelKeys", "In"}, {"mismatchLabelKeys", "NotIn"}} {
		for _, item := range term.Get(keys[0]).Items() {
			key := item.Text()
			if _, ok := labels.Find(key); ok && lacks(term, key, liveTerms) {
				values := []any{labels.Get(key).Text()}
				requirements = append(requirements, value.Of(map[string]any{"key": key, "operator": keys[1], "values": values}))
			}
		}
	}
	return requirements
}

// lacks reports whether live has more requirements on a key than term does. A term may have
// its own on the same key, or be a copy of live's that has the server's already.
func lacks(term value.Value, key string, liveTerms []value.Value) bool {
	own, more := requirementsOn(term, key), false
	for _, live := range liveTerms {
		keys := append(texts(live.Get("matchLabelKeys")), texts(live.Get("mismatchLabelKeys"))...)
		added := len(slices.DeleteFunc(keys, func(k string) bool { return k != key })) // one for each mention
		if n := requirementsOn(live, key); n > 0 && added > 0 && live.Get("topologyKey").Text() == term.Get("topologyKey").Text() {
			if n == own && value.Same(live.Get("labelSelector"), term.Get("labelSelector")) {
				return false
			}
			more = more || n == own+added
		}
	}
	return more
}

func requirementsOn(term value.Value, key string) (n int) {
	for _, requirement := range term.Get("labelSelector", "matchExpressions").Items() {
		if requirement.Get("key").Text() == key {
			n++
		}
	}
	return n
}
