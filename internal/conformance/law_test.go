package conformance

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/path"
)

// The law of a write: what the server stores differs from live, byte for byte, only where the report says.
// Of the library, this file uses only the syntax of paths.

// mention is a place that a report names, as seen from a place above it.
type mention struct {
	steps []path.Step
	kind  diff.Kind // empty for a note on what the server does as a consequence
	to    any
}

type mentions []mention

func mentionsOf(report diff.Report) (all mentions, err error) {
	add := func(text string, kind diff.Kind, to any) {
		steps, parseErr := path.Parse(text)
		if parseErr != nil {
			err = parseErr
		}
		all = append(all, mention{steps, kind, to})
	}
	for _, c := range report.Changes {
		add(c.Path, c.Kind, c.To)
	}
	for _, n := range report.Notes {
		if consequence.MatchString(n.Text) {
			add(n.Path, "", nil)
		}
	}
	return all, err
}

func (all mentions) below(selects func(path.Step) bool) (rest mentions) {
	for _, m := range all {
		if len(m.steps) > 0 && selects(m.steps[0]) {
			rest = append(rest, mention{m.steps[1:], m.kind, m.to})
		}
	}
	return rest
}

func (all mentions) member(name string) mentions {
	return all.below(func(s path.Step) bool { return s.Kind == path.Member && s.Name.Matches(name) })
}

func (all mentions) item(i int, v any) mentions {
	return all.below(func(s path.Step) bool { return selects(s, i, v) })
}

func selects(s path.Step, i int, item any) bool {
	members, _ := item.(object)
	differs := func(k path.Key) bool { return !k.Value.Matches(fmt.Sprint(members[k.Field])) }
	return s.Kind == path.AnyItem || s.Kind == path.Index && s.Index == i || s.Kind == path.Match && !slices.ContainsFunc(s.Keys, differs)
}

// here reports whether this very place is named, as one of kinds.
func (all mentions) here(kinds ...diff.Kind) bool {
	return slices.ContainsFunc(all, func(m mention) bool { return len(m.steps) == 0 && slices.Contains(kinds, m.kind) })
}

// removes reports whether the place goes with an item or object of o that is named as removed, or a note names it.
func (all mentions) removes(o any, at []path.Step) bool {
	if len(at) == 0 {
		return all.here("")
	}
	if all.here(diff.Removed) {
		return true
	}
	if members, ok := o.(object); ok && at[0].Kind == path.Member {
		return all.member(at[0].Name[0]).removes(members[at[0].Name[0]], at[1:])
	}
	items, _ := o.([]any)
	for i, item := range items {
		if selects(at[0], i, item) && all.item(i, item).removes(item, at[1:]) {
			return true
		}
	}
	return false
}

// difference is a place in which two stored objects differ.
type difference struct {
	at       path.Place
	from, to any
}

func (d difference) String() string { return fmt.Sprintf("%v: %v → %v", d.at, d.from, d.to) }

// unmentioned returns the differences between from and to that no mention covers.
func (all mentions) unmentioned(at path.Place, from, to any) []difference {
	if reflect.DeepEqual(from, to) || all.here(diff.Added, diff.Removed, diff.Modified, "") {
		return nil
	}
	fromMembers, wasObject := from.(object)
	toMembers, isObject := to.(object)
	fromItems, wasList := from.([]any)
	toItems, isList := to.([]any)
	// What holds a reported member or item comes and goes with it.
	mayLack := func(v any) bool { return v == nil && len(all) > 0 }
	switch {
	case (wasObject || mayLack(from)) && (isObject || mayLack(to)):
		var found []difference
		for _, name := range memberNames(fromMembers, toMembers) {
			found = append(found, all.member(name).unmentioned(at.Member(name), fromMembers[name], toMembers[name])...)
		}
		return found
	case (wasList || mayLack(from)) && (isList || mayLack(to)):
		return all.unmentionedItems(at, fromItems, toItems)
	}
	return []difference{{at, from, to}}
}

func memberNames(a, b object) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}

// unmentionedItems pairs the items so as to leave the fewest differences. They keep their order, unless the report says otherwise.
func (all mentions) unmentionedItems(at path.Place, from, to []any) []difference {
	var pair func(i int, left []int) []difference // left has the indexes of to that have no partner yet
	pair = func(i int, left []int) (best []difference) {
		if i == len(from) {
			return all.newItems(at, to, left)
		}
		best = pair(i+1, left)
		if !all.item(i, from[i]).here(diff.Removed, diff.Modified, "") {
			best = append(best, difference{itemPlace(at, from[i]), from[i], nil})
		}
		for n, j := range left {
			if len(best) == 0 {
				break
			}
			if !mayContinue(from[i], to[j]) && len(all.item(i, from[i])) == 0 {
				continue
			}
			found := append(all.item(i, from[i]), all.item(j, to[j])...).unmentioned(itemPlace(at, from[i]), from[i], to[j])
			if all.here(diff.Reordered) {
				found = append(found, pair(i+1, slices.Delete(slices.Clone(left), n, n+1))...)
			} else {
				found = slices.Concat(found, all.newItems(at, to, left[:n]), pair(i+1, left[n+1:]))
			}
			if weight(found) < weight(best) {
				best = found
			}
		}
		return best
	}
	left := make([]int, len(to))
	for j := range left {
		left[j] = j
	}
	return pair(0, left)
}

func (all mentions) newItems(at path.Place, to []any, indexes []int) (found []difference) {
	for _, j := range indexes {
		// The server may put a new item of a set at another index than the report has.
		isAdded := func(m mention) bool {
			return len(m.steps) == 1 && m.kind == diff.Added && reflect.DeepEqual(m.to, to[j])
		}
		if !all.item(j, to[j]).here(diff.Added, diff.Modified, "") && !slices.ContainsFunc(all, isAdded) {
			found = append(found, difference{itemPlace(at, to[j]), nil, to[j]})
		}
	}
	return found
}

// mayContinue spares the search the pairs of items that have other names.
func mayContinue(a, b any) bool {
	x, _ := a.(object)
	y, _ := b.(object)
	return x["name"] == y["name"]
}

// weight makes a small difference inside an item likelier than a whole item's going.
func weight(found []difference) int { return len(strings.Trim(fmt.Sprint(found), "[]")) }

// itemKeys are the members by which an item may be known, the more telling first.
var itemKeys = []string{"uid", "port", "containerPort", "mountPath", "devicePath", "ip", "topologyKey", "name"}

func itemPlace(list path.Place, item any) path.Place {
	members, _ := item.(object)
	for _, key := range itemKeys {
		if v := members[key]; v != nil && v != "" {
			return list.Match([]string{key}, []string{fmt.Sprint(v)})
		}
	}
	return list + "[*]"
}

// valuesAt returns all that o has at a place of this file's making.
func valuesAt(o object, at path.Place) []any {
	values := []any{o}
	for _, step := range stepsOf(at) {
		var next []any
		for _, v := range values {
			if members, ok := v.(object); ok && step.Kind == path.Member && members[step.Name[0]] != nil {
				next = append(next, members[step.Name[0]])
			}
			items, _ := v.([]any)
			next = append(next, slices.DeleteFunc(slices.Clone(items), func(item any) bool { return !selects(step, -1, item) })...)
		}
		values = next
	}
	return values
}

func stepsOf(at path.Place) []path.Step {
	steps, err := path.Parse(at.String())
	if err != nil {
		panic(err)
	}
	return steps
}
