package difftest

import (
	"go/token"
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// An outcome says where one of go-cmp's steps through Go values leads in a view of them.
type outcome uint8

const (
	lost    outcome = iota // to nothing that the view has, such as the inside of a marshaler
	stayed                 // to the same place, as a pointer or an embedded struct does
	moved                  // to a member or an item
	excused                // to something that the rules leave out
)

// A cursor follows a go-cmp path through two values, and knows what governs each place.
type cursor struct {
	rules   rule.Rule
	reading value.Reading
	nodes   [2]view.Node

	// While it is inside embedded structs: the struct that embeds them, and the fields that led here.
	outer    *value.Type
	embedded []int
}

// isExcused follows p through the values, and reports whether those at its end mean the same or are left out by the rules.
func isExcused(p cmp.Path, rules rule.Rule) (same bool) {
	defer view.Recover("difftest", new(error))
	c := cursor{rules: rules, reading: value.GoFields}
	if rules.Options().AsJSON {
		c.reading = value.JSON
	}
	if c.entersMarshaler(p) {
		return false
	}
	for i, step := range p {
		// A view for each step, so that a struct that cannot be read as a whole still leads to fields that can.
		v := view.New(rules, view.Inspecting)
		v.ShowNothing()
		result := c.step(v, p.Index(i-1).Type(), step)
		if result == moved && i == len(p)-1 {
			same = v.Equal(c.nodes[0], c.nodes[1]) && (rules.Options().GoFields || !holdsError(v, c.nodes[0])) && !v.Failed()
		}
		if v.Failed() {
			c.hold(c.nodes[0].Written, c.nodes[1].Written)
		}
		v.Close()
		switch {
		case result == excused || result == lost:
			return result == excused
		case slices.ContainsFunc(c.nodes[:], standsIn):
			return same
		}
	}
	return same
}

// holdsError reports whether there is an error in n. A test may have go-cmp compare errors more strictly, by their identity.
func holdsError(v *view.View, n view.Node) (found bool) {
	v.Survey(n, view.Node{})
	v.Walk(n, "", func(part view.Node, _ path.Place) bool {
		found = found || part.Written.Type().IsError() && !part.Ignored()
		return !found && !part.Written.Type().IsSound()
	})
	return found
}

// entersMarshaler goes by types alone. go-cmp asks about each byte of a RawExtension, and following the path would parse it each time.
func (c *cursor) entersMarshaler(p cmp.Path) bool {
	for i := 1; i < len(p); i++ {
		switch p[i].(type) {
		case cmp.StructField, cmp.SliceIndex, cmp.MapIndex:
			if from := c.reading.TypeOf(p[i-1].Type()); from.IsMarshaler() || from.IsBytes() {
				return true
			}
		}
	}
	return false
}

// standsIn reports whether n is the value of a Default rule or the result of a By rule, whose parts go-cmp does not visit.
func standsIn(n view.Node) bool {
	return n.Projected() || n.Defaulted() && n.Rules().Effect().Default.Kind() != value.Null
}

// step takes a step from a value of the type from.
func (c *cursor) step(v *view.View, from reflect.Type, step cmp.PathStep) outcome {
	switch step := step.(type) {
	case cmp.Indirect, cmp.TypeAssertion:
		return stayed
	case cmp.StructField:
		return c.field(v, c.reading.TypeOf(from), step)
	case cmp.MapIndex:
		return c.entry(v, c.reading.TypeOf(from), step)
	case cmp.SliceIndex:
		return c.item(v, step)
	case cmp.Transform:
		return c.transform(step)
	}
	roots, ok := c.valuesOf(step)
	if !ok {
		return lost
	}
	c.nodes[0], c.nodes[1] = v.RootsOf(roots[0], roots[1])
	return moved
}

func (c *cursor) field(v *view.View, in *value.Type, step cmp.StructField) outcome {
	if c.embedded != nil {
		in = c.outer
	}
	index := slices.Concat(c.embedded, []int{step.Index()})
	c.outer, c.embedded = nil, nil
	switch {
	case in.IsInterface() || c.nodes[0].Written.Type().IsMarshaler(): // read by fields, an atomic or an error is opaque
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
	switch {
	case token.IsExported(step.Name()):
		return lost
	case c.rules.Options().IgnoreUnexported:
		return excused
	}
	// Only cmp.AllowUnexported opens this field. Paths know it by its Go name.
	return c.enter(v, step.Name(), step)
}

// enter moves to the values that go-cmp has found, as a member of that name.
func (c *cursor) enter(v *view.View, name string, step cmp.PathStep) outcome {
	values, ok := c.valuesOf(step)
	if !ok {
		return lost
	}
	x, y := step.Values()
	for i, present := range [2]bool{x.IsValid(), y.IsValid()} {
		c.nodes[i] = v.Child(&view.Object{Node: c.nodes[i]}, view.Slot{Member: value.Member{Name: name, Value: values[i]}, Present: present})
	}
	return moved
}

func (c *cursor) entry(v *view.View, in *value.Type, step cmp.MapIndex) outcome {
	if !in.IsMap() || !step.Key().CanInterface() || c.nodes[0].Written.Type().IsMarshaler() {
		return lost
	}
	if in.HasStringKeys() {
		return c.member(v, step.Key().String())
	}
	// Looking up such a key by its name would read the whole map.
	name, err := c.reading.KeyName(step.Key())
	if err != nil {
		return lost
	}
	return c.enter(v, name, step)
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

func (c *cursor) item(v *view.View, step cmp.SliceIndex) outcome {
	values, ok := c.valuesOf(step)
	if !ok || c.nodes[0].Written.Type().IsMarshaler() {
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
	values, ok := c.valuesOf(step)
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
func (c *cursor) valuesOf(step cmp.PathStep) (values [2]value.Value, ok bool) {
	x, y := step.Values()
	for i, rv := range [2]reflect.Value{x, y} {
		if !rv.IsValid() {
			continue
		}
		if !rv.CanInterface() {
			return values, false
		}
		values[i] = c.reading.At(rv)
	}
	return values, true
}
