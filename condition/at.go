package condition

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// At names another list of conditions in object than status.conditions, for
// [Set.Reconcile], [Machine.Restore], [Machine.Apply] and [Get]. The path leads
// to the holder of that list, in the syntax of the rules of package normalize:
//
//	status.parents[controllerName=example.com/gw,parentRef.name=edge]
//
// It must match one holder, which the caller adds, before Reconcile or in its
// work. To Get, a missing holder is Unknown. The call that takes the result
// returns any error in the path. A key cannot ask for an absent field: if two
// parents differ only in that one has a sectionName, name the other by its index.
//
// The generation is the object's, and Reconcile writes it to the conditions only.
// Reconcile still compares and puts back the whole status, so its holder must lie
// within that. Call it once for each holder. To Get, a condition that states no
// generation is judged by its holder's observedGeneration.
func At(object any, path string) any { return located{object, path} }

type located struct {
	object any
	path   string
}

// describe names a caller's object or slice in an error.
func describe(source any) string {
	if l, ok := source.(located); ok {
		return fmt.Sprintf("%T at %.200q", l.object, l.path)
	}
	return fmt.Sprintf("%T", source)
}

var errNoHolder = errors.New("nothing matches the path")

// step leads to an item of a list, or else to a member.
type step struct {
	isItem bool
	index  int
	name   string
}

// holder is the object that has a list of conditions, and the way to it.
type holder struct {
	value.Ref
	steps []step
	place path.Place
}

// findHolder returns the one thing below root that the path matches.
func findHolder(root value.Ref, text string) (holder, error) {
	pattern, err := path.Parse(text)
	if err != nil {
		return holder{}, err
	}
	var found holder
	err = holder{Ref: root}.match(pattern, func(h holder) error {
		if found.Kind() != value.Null && found.place != h.place {
			return fmt.Errorf("the path matches both %v and %v", found.place, h.place)
		}
		found = h
		return nil
	})
	if err == nil && found.Kind() == value.Null {
		err = errNoHolder
	}
	return found, err
}

// match calls visit for all that pattern matches, starting at h.
func (h holder) match(pattern []path.Step, visit func(holder) error) error {
	switch {
	case len(h.steps) > value.MaxDepth:
		return value.ErrTooDeep
	case len(pattern) == 0 && h.Value().Kind() == value.Null:
		return nil
	case len(pattern) == 0:
		return visit(h)
	}
	rest := pattern[1:]
	if pattern[0].Kind == path.AnyDepth {
		if err := h.match(rest, visit); err != nil {
			return err
		}
		rest = pattern
	}
	for _, child := range h.children(pattern[0]) {
		if err := child.match(rest, visit); err != nil {
			return err
		}
	}
	return nil
}

// children returns the members or items of h that s selects.
func (h holder) children(s path.Step) (selected []holder) {
	stepsTo := func(child step) []step { return append(slices.Clip(h.steps), child) }
	addMember := func(name string) {
		member, _ := h.Member(name)
		selected = append(selected, holder{member, stepsTo(step{name: name}), h.place.Member(name)})
	}
	if s.Kind == path.Member && len(s.Name) == 1 { // With no wildcard, the other members need no look.
		addMember(s.Name[0])
		return selected
	}
	for _, m := range h.Value().Members(nil) {
		if s.Kind == path.AnyDepth || s.Kind == path.Member && s.Name.Matches(m.Name) {
			addMember(m.Name)
		}
	}
	for i := range h.Len() {
		if s.SelectsItem(i, func(key path.Key) bool { return meets(h.Index(i).Value(), key) }) {
			selected = append(selected, holder{h.Index(i), stepsTo(step{isItem: true, index: i}), h.place.Index(i)})
		}
	}
	return selected
}

// meets reports whether item has the key's value in that member, or else at that
// dotted path, such as parentRef.name.
func meets(item value.Value, key path.Key) bool {
	if text, ok := item.Get(key.Field).KeyText(); ok {
		return key.Value.Matches(text)
	}
	first, rest, dotted := strings.Cut(key.Field, ".")
	return dotted && meets(item.Get(first), path.Key{Field: rest, Value: key.Value})
}

// editAt lets f change what steps lead to.
func editAt(r value.Ref, steps []step, f func(value.Ref) error) error {
	switch {
	case len(steps) == 0:
		return f(r)
	case !steps[0].isItem:
		return r.Edit(steps[0].name, func(member value.Ref) error { return editAt(member, steps[1:], f) })
	}
	all := make([]int, r.Len())
	for i := range all {
		all[i] = i
	}
	return r.EditItems(all, func(list value.Ref) error { return editAt(list.Index(steps[0].index), steps[1:], f) })
}
