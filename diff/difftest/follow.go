package difftest

import (
	"go/token"
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// An outcome says where one of go-cmp's steps through Go values leads in their JSON.
type outcome uint8

const (
	lost    outcome = iota // to nothing that JSON has, such as the inside of a marshaler
	stayed                 // to the same place, as a pointer or an embedded struct does
	moved                  // to a member or an item
	excused                // to something that the rules leave out
)

// A cursor follows a go-cmp path through two values, and knows what governs each place.
type cursor struct {
	rules rule.Rule
	nodes [2]view.Node

	// While it is inside embedded structs: the struct that embeds them, and the fields that led here.
	outer    *value.Type
	embedded []int
}

// sameAt reports whether the two values at the end of p mean the same.
func sameAt(p cmp.Path, rules rule.Rule) (same bool, err error) {
	defer view.Recover("difftest", &err)
	c := cursor{rules: rules}
	for i, step := range p {
		// A view for each step, so that a struct that cannot be read as a whole still leads to fields that can.
		v := view.New(rules, view.Comparing)
		result := c.step(v, p.Index(i-1).Type(), step)
		same = result == excused || result == moved && i == len(p)-1 && v.Equal(c.nodes[0], c.nodes[1]) && !v.Failed()
		if v.Failed() {
			c.hold(c.nodes[0].Written, c.nodes[1].Written)
		}
		v.Close()
		if result == lost || result == excused || slices.ContainsFunc(c.nodes[:], standsIn) {
			break
		}
	}
	return same, nil
}

// standsIn reports whether n is the value of a Default rule, whose parts go-cmp does not visit.
func standsIn(n view.Node) bool {
	return n.Defaulted() && n.Rules().Effect().Default.Kind() != value.Null
}

// step takes a step from a value of the type from.
func (c *cursor) step(v *view.View, from reflect.Type, step cmp.PathStep) outcome {
	switch step := step.(type) {
	case cmp.Indirect, cmp.TypeAssertion:
		return stayed
	case cmp.StructField:
		return c.field(v, value.TypeOf(from), step)
	case cmp.MapIndex:
		return c.entry(v, value.TypeOf(from), step.Key())
	case cmp.SliceIndex:
		return c.item(v, value.TypeOf(from), step)
	case cmp.Transform:
		return c.transform(step)
	}
	roots, ok := valuesOf(step)
	if !ok {
		return lost
	}
	c.nodes = [2]view.Node{v.Root(roots[0]), v.Root(roots[1])}
	return moved
}

func (c *cursor) field(v *view.View, in *value.Type, step cmp.StructField) outcome {
	if c.embedded != nil {
		in = c.outer
	}
	index := slices.Concat(c.embedded, []int{step.Index()})
	c.outer, c.embedded = nil, nil
	switch {
	case in.IsMarshaler():
		return lost
	case !in.IsStruct():
		return stayed // an Unstructured is its one field
	}
	for _, f := range in.Fields() {
		if slices.Equal(f.Index, index) {
			return c.member(v, f.Name)
		}
		if len(f.Index) > len(index) && slices.Equal(f.Index[:len(index)], index) {
			c.outer, c.embedded = in, index
			return stayed
		}
	}
	if token.IsExported(step.Name()) {
		return lost
	}
	return c.unexported(v, step)
}

// unexported enters a field that only cmp.AllowUnexported opens. Paths know it by its Go name.
func (c *cursor) unexported(v *view.View, step cmp.StructField) outcome {
	if c.rules.Options().IgnoreUnexported {
		return excused
	}
	values, ok := valuesOf(step)
	if !ok {
		return lost
	}
	for i, n := range c.nodes {
		c.nodes[i] = v.Child(&view.Object{Node: n}, view.Slot{Member: value.Member{Name: step.Name(), Value: values[i]}, Present: true})
	}
	return moved
}

func (c *cursor) entry(v *view.View, in *value.Type, key reflect.Value) outcome {
	if !in.IsMap() || !key.CanInterface() {
		return lost
	}
	if key.Kind() == reflect.String {
		return c.member(v, key.String())
	}
	name := value.Of(key.Interface()).Resolve()
	if name.Kind() == value.Number {
		return c.member(v, string(name.AppendNumber(nil)))
	}
	return c.member(v, name.Text())
}

func (c *cursor) member(v *view.View, name string) outcome {
	for i, n := range c.nodes {
		if n.Type == nil || n.Type.Rewrite == nil {
			c.nodes[i] = v.Member(n, name)
			continue
		}
		// A rewrite moves values, as from a Secret's stringData to its data, and go-cmp would not look for them there.
		o := v.OpenWritten(n)
		c.nodes[i] = v.Child(&o, o.Slot(name))
		v.Release(&o)
	}
	return moved
}

func (c *cursor) item(v *view.View, in *value.Type, step cmp.SliceIndex) outcome {
	values, ok := valuesOf(step)
	if !ok || in.IsMarshaler() || in.IsBytes() {
		return lost
	}
	x, y := step.SplitKeys()
	for i, index := range [2]int{x, y} {
		if index < 0 {
			continue
		}
		if c.nodes[i] = v.ItemHolding(&c.nodes[i], index, values[i]); c.nodes[i].Ignored() && min(x, y) < 0 {
			return excused
		}
	}
	if min(x, y) < 0 {
		return lost // even a null item counts
	}
	return moved
}

// transform follows a transformer that keeps the type, as cmpopts.SortSlices does.
func (c *cursor) transform(step cmp.Transform) outcome {
	values, ok := valuesOf(step)
	if !ok || c.rules.Positional() || values[0].Type() != c.nodes[0].Written.Type() || values[1].Type() != c.nodes[1].Written.Type() {
		return lost
	}
	c.hold(values[0], values[1])
	return stayed
}

func (c *cursor) hold(x, y value.Value) {
	c.nodes = [2]view.Node{c.nodes[0].Holding(x), c.nodes[1].Holding(y)}
}

// valuesOf returns the values that a step leads to, unless go-cmp may not read them. One that is missing is null.
func valuesOf(step cmp.PathStep) (values [2]value.Value, ok bool) {
	x, y := step.Values()
	for i, rv := range [2]reflect.Value{x, y} {
		if !rv.IsValid() {
			continue
		}
		if !rv.CanInterface() {
			return values, false
		}
		values[i] = value.Of(rv.Interface())
	}
	return values, true
}
