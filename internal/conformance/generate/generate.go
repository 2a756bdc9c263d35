// Package generate makes random API objects, and random edits of them.
//
// It fills the Go types by reflection, so it reaches every field that the
// server has. The server's OpenAPI document supplies enums and required fields,
// values.yaml supplies likely values, and the server's refusals do the rest.
package generate

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/steady/steady/internal/conformance/apiserver"
)

type object = map[string]any

// Generator makes objects of one kind. Equal seeds give equal objects.
type Generator struct {
	rand    *rand.Rand
	kind    Kind
	model   *Model
	density float64 // about how many optional fields a struct gets
}

// New returns a generator that draws from random.
func New(model *Model, random *rand.Rand) *Generator {
	return &Generator{rand: random, kind: model.kind, model: model, density: 1 + 3*random.Float64()}
}

// Object returns a new object. The server may refuse it: see [Generator.Repair].
func (g *Generator) Object(namespace string, serial int) apiserver.Object {
	o, _ := g.fill(g.model.root).(object)
	o["apiVersion"], o["kind"] = g.kind.ToAPIVersionAndKind()
	overlay(o, g.kind.base(serial))
	if g.model.namespaced {
		overlay(o, object{"metadata": object{"namespace": namespace}})
	}
	return o
}

func overlay(o, top object) {
	for name, v := range top {
		below, isObject := o[name].(object)
		if above, ok := v.(object); ok && isObject {
			overlay(below, above)
		} else {
			o[name] = v
		}
	}
}

func pick[T any](g *Generator, from []T) T { return from[g.rand.IntN(len(from))] }

func (g *Generator) chance(p float64) bool { return g.rand.Float64() < p }

// fill returns a random value for a place.
func (g *Generator) fill(n *node) any {
	if len(n.values) > 0 {
		return runtime.DeepCopyJSONValue(pick(g, n.values))
	}
	switch n.shape {
	case reflect.Slice:
		var list []any
		for range pick(g, []int{1, 1, 2, 2, 3}) {
			list = g.withItem(list, n)
		}
		return list
	case reflect.Map:
		o := object{}
		for range 1 + g.rand.IntN(3) {
			o[pick(g, n.keys)] = g.fill(n.elem)
		}
		return o
	default:
		return g.fillStruct(n)
	}
}

func (g *Generator) fillStruct(n *node) object {
	o, chosen := object{}, ""
	if len(n.union) > 0 {
		chosen = pick(g, n.union)
	}
	optional := min(0.6, g.density/float64(max(1, len(n.fields)-len(n.union))))
	for _, name := range slices.Sorted(maps.Keys(n.fields)) {
		f := n.fields[name]
		if slices.Contains(n.union, name) && name != chosen {
			continue
		}
		if f.required || name == chosen || g.chance(min(0.75, optional*f.odds)) {
			o[name] = g.fill(f)
		}
	}
	return o
}

// withItem inserts a random item, unless the list has one like it.
func (g *Generator) withItem(list []any, n *node) []any {
	item := g.fill(n.elem)
	if slices.ContainsFunc(list, func(other any) bool { return n.collide(item, other) }) {
		return list
	}
	return slices.Insert(list, g.rand.IntN(len(list)+1), item)
}

// collide reports whether two items may be the same to the server. A missing key may default to anything.
func (n *node) collide(a, b any) bool {
	x, _ := a.(object)
	y, _ := b.(object)
	if len(n.keys) == 0 {
		return reflect.DeepEqual(a, b)
	}
	return !slices.ContainsFunc(n.keys, func(key string) bool { return x[key] != nil && y[key] != nil && x[key] != y[key] })
}
