package generate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// slot is a place in an object that holds a value, or could.
type slot struct {
	node    *node
	parent  *slot
	step    any    // from the parent: a member's name, or an index
	path    string // as the server spells it
	value   any
	present bool
}

// slots lists all that o holds, and the fields that its structs lack. Parents come first.
func (m *Model) slots(o object) []*slot {
	return (&slot{node: m.root, value: o, present: true}).appendBelow(nil)
}

func (s *slot) appendBelow(slots []*slot) []*slot {
	add := func(n *node, step any, path string, v any, present bool) {
		child := &slot{n, s, step, strings.TrimPrefix(path, "."), v, present}
		slots = child.appendBelow(append(slots, child))
	}
	switch v := s.value.(type) {
	case []any:
		if s.node.shape == reflect.Slice {
			for i, item := range v {
				add(s.node.elem, i, fmt.Sprintf("%s[%d]", s.path, i), item, true)
			}
		}
	case object:
		if s.node.shape == reflect.Map {
			for _, key := range slices.Sorted(maps.Keys(v)) {
				add(s.node.elem, key, s.path+"["+key+"]", v[key], true)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(s.node.fields)) {
			member, present := v[name]
			add(s.node.fields[name], name, s.path+"."+name, member, present)
		}
	}
	return slots
}

// set changes the object. The slots go on describing it as it was.
func (s *slot) set(v any) {
	switch step := s.step.(type) {
	case int:
		list, _ := s.parent.value.([]any)
		list[step] = v
	case string:
		o, _ := s.parent.value.(object)
		o[step] = v
	}
}

// in returns what another object holds in the same place.
func (s *slot) in(other any) any {
	if s.parent == nil {
		return other
	}
	switch holder := s.parent.in(other).(type) {
	case []any:
		if i, ok := s.step.(int); ok && i < len(holder) {
			return holder[i]
		}
	case object:
		name, _ := s.step.(string)
		return holder[name]
	}
	return nil
}

// dropped marks a value for sweep, so that the indexes of other slots stay true until then.
type dropped struct{}

func sweep(v any) any {
	switch v := v.(type) {
	case []any:
		v = slices.DeleteFunc(v, func(item any) bool { return item == dropped{} })
		for i := range v {
			v[i] = sweep(v[i])
		}
		return v
	case object:
		for name, member := range v {
			if v[name] = sweep(member); member == (dropped{}) {
				delete(v, name)
			}
		}
	}
	return v
}
