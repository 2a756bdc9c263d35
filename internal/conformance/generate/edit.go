package generate

import (
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// edit changes a slot, and reports false if it does not suit that slot.
// Stored is the object as the server would store it.
type edit struct {
	name   string
	weight int
	try    func(g *Generator, s *slot, stored object) bool
}

var edits = []edit{
	{"drop", 5, drop},
	{"change", 4, change},
	{"add", 3, add},
	{"extend", 2, extend},
	{"switch", 1, switchMember},
	{"shuffle", 1, shuffle},
	{"spell out", 2, spellOut},
	{"zero", 2, zero},
	{"null", 1, null},
}

// Edit returns a copy of o with one random edit, and says what that was.
func (g *Generator) Edit(o, stored apiserver.Object) (edited apiserver.Object, what string) {
	edited = runtime.DeepCopyJSON(o)
	slots := g.model.slots(edited)
	var weighted []edit
	for _, e := range edits {
		weighted = append(weighted, slices.Repeat([]edit{e}, e.weight)...)
	}
	for {
		e := pick(g, weighted)
		for _, i := range g.rand.Perm(len(slots)) {
			// All kinds have the same metadata, so it gets less than its share.
			if s := slots[i]; (!s.within("metadata") || g.chance(0.3)) && e.try(g, s, stored) {
				sweep(edited)
				g.keepIdentity(edited, o)
				return edited, fmt.Sprintf("%s %s", e.name, s.path)
			}
		}
	}
}

// Part returns a random part of o, such as another manager might apply.
func (g *Generator) Part(o apiserver.Object) apiserver.Object {
	part := runtime.DeepCopyJSON(o)
	for _, s := range g.model.slots(part) {
		if s.present && !s.node.required && g.chance(0.3) {
			s.set(dropped{})
		}
	}
	sweep(part)
	g.keepIdentity(part, o)
	return part
}

// keepIdentity restores what an edit of the whole metadata has lost.
func (g *Generator) keepIdentity(edited, o object) {
	from, _ := o["metadata"].(object)
	to, ok := edited["metadata"].(object)
	if !ok {
		to = object{}
		edited["metadata"] = to
	}
	for name, v := range from {
		if g.model.root.fields["metadata"].fields[name] == nil {
			to[name] = v
		}
	}
}

func (s *slot) within(member string) bool {
	return s.parent != nil && (s.path == member || s.parent.within(member))
}

func drop(_ *Generator, s *slot, _ object) bool {
	return s.present && !s.node.required && s.replace(dropped{})
}

func change(g *Generator, s *slot, _ object) bool {
	return s.present && (s.node.shape == reflect.Invalid || g.chance(0.2)) && s.replace(g.fill(s.node))
}

func add(g *Generator, s *slot, _ object) bool { return !s.present && s.replace(g.fill(s.node)) }

func extend(g *Generator, s *slot, _ object) bool {
	switch v := s.value.(type) {
	case []any:
		return s.node.shape == reflect.Slice && s.replace(g.withItem(slices.Clone(v), s.node))
	case object:
		if s.node.shape == reflect.Map {
			key := pick(g, s.node.keys)
			if _, has := v[key]; !has {
				v[key] = g.fill(s.node.elem)
				return true
			}
		}
	}
	return false
}

// switchMember replaces the member of a union with another.
func switchMember(g *Generator, s *slot, _ object) bool {
	o, ok := s.value.(object)
	if !ok || len(s.node.union) == 0 {
		return false
	}
	for _, name := range s.node.union {
		delete(o, name)
	}
	name := pick(g, s.node.union)
	o[name] = g.fill(s.node.fields[name])
	return true
}

func shuffle(g *Generator, s *slot, _ object) bool {
	list, _ := s.value.([]any)
	list = slices.Clone(list)
	g.rand.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return len(list) > 1 && s.replace(list)
}

// spellOut writes a value as the server would store it, with its defaults.
func spellOut(_ *Generator, s *slot, stored object) bool {
	v := s.in(stored)
	return v != nil && s.path != "metadata" && s.replace(runtime.DeepCopyJSONValue(v))
}

func zero(_ *Generator, s *slot, _ object) bool {
	switch {
	case s.node.name == "" || s.node.required || slices.Contains(hints.Nonzero, s.node.name):
		return false
	case s.node.shape == reflect.Slice:
		return s.replace([]any{})
	case s.node.shape != reflect.Invalid:
		return s.replace(object{})
	}
	t := reflect.TypeOf(s.node.values[0])
	return t.Kind() != reflect.Map && s.replace(reflect.Zero(t).Interface())
}

func null(_ *Generator, s *slot, _ object) bool {
	_, isItem := s.step.(int)
	return !isItem && !s.node.required && s.replace(nil)
}

// replace sets a value, and reports false if that changes nothing.
func (s *slot) replace(v any) bool {
	if s.present && reflect.DeepEqual(s.value, v) {
		return false
	}
	s.set(v)
	return true
}
