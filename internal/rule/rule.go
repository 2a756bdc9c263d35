// Package rule compiles the caller's rules and matches them to places in a value.
package rule

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Effect is what rules say about one place. Its zero value says nothing.
type Effect struct {
	Flags       Flags
	Order       schema.Order
	CommandLine bool // an exception to Ordered: flags of different names may trade places
	Keys        []string
	Default     value.Value
	GoDefault   any // Default as the caller gave it, for a reading by fields
	// A string is read as one of these; of two rules the later wins.
	Scalar schema.Kind
	Format *Format
}

// Format parses configuration text. Its address identifies it.
type Format func(text string) (any, error)

// Flags are the effects that no later rule takes back.
type Flags uint16

// The flags. The last four are set along with [Effect.Format], [Effect.Default], [Effect.Scalar] and [Effect.Order].
const (
	Ignore Flags = 1 << iota
	Secret
	Immutable
	Exact
	Initial
	OmitZero
	Text
	Default
	Scalar
	Order

	// Meaning are the flags that can decide whether two values are equal.
	Meaning = ^(Secret | Immutable | Initial)
)

func (e *Effect) add(later *Effect) {
	e.Flags |= later.Flags
	if later.Order != schema.Unstated {
		e.Order, e.CommandLine = later.Order, later.CommandLine
	}
	if later.Keys != nil {
		e.Keys = later.Keys
	}
	if later.Default.Kind() != value.Null {
		e.Default, e.GoDefault = later.Default, later.GoDefault
	}
	if later.Scalar != schema.Unknown || later.Format != nil {
		e.Scalar, e.Format = later.Scalar, later.Format
	}
}

// Options are the rules that have no path.
type Options struct {
	AnyOrder, Literal, IgnoreUnexported bool
	// Of these two the later wins. With neither, the operation decides how Go values are read.
	GoFields, AsJSON bool
	CRDs             []*schema.CRD
	Projections      []Projection
}

// A Projection is a By rule: each value of Type is compared as what Apply returns for it.
type Projection struct {
	Type  reflect.Type
	Apply func(any) any
}

// ErrProjection is what the operations on JSON that is sent or stored make of a By rule.
var ErrProjection = errors.New("rule By: what is sent or stored is JSON, which has no Go types; only Equal, Diff, Normalize and the assertions follow it")

// Rule is any number of compiled rules, or the error that compiling them gave.
// It is immutable, and its zero value says nothing.
type Rule struct {
	options Options
	program []instruction
	start   *State
	err     error
}

// instruction is one step of a path, or the end of one, where its effect applies.
type instruction struct {
	step   path.Step
	effect *Effect
	label  string // at an end: the rule as it was written
	ahead  Flags  // the flags of the effect that this path leads to
}

// Global returns a rule without a path.
func Global(options Options) Rule { return Rule{options: options} }

// Failed returns a rule that reports err when it is used.
func Failed(name string, err error) Rule { return Rule{err: fmt.Errorf("rule %s: %w", name, err)} }

// At returns the rule called name, which has an effect at each of paths.
func At(name string, effect Effect, paths ...string) Rule {
	if effect.Order != schema.Unstated {
		effect.Flags |= Order
	}
	var r Rule
	for _, text := range paths {
		steps, err := path.Parse(text)
		if err != nil {
			return Failed(name, err)
		}
		for _, step := range steps {
			r.program = append(r.program, instruction{step: step, ahead: effect.Flags})
		}
		r.program = append(r.program, instruction{effect: &effect, label: fmt.Sprintf("%s(%#q)", name, text)})
	}
	r.start = start(r.program)
	return r
}

// Combine joins rules into one. Where they disagree, the later wins.
func Combine(rules []Rule) (Rule, error) {
	if len(rules) == 1 {
		return rules[0], rules[0].err
	}
	var all Rule
	for _, r := range rules {
		all.options.AnyOrder = all.options.AnyOrder || r.options.AnyOrder
		all.options.Literal = all.options.Literal || r.options.Literal
		all.options.IgnoreUnexported = all.options.IgnoreUnexported || r.options.IgnoreUnexported
		if r.options.GoFields || r.options.AsJSON {
			all.options.GoFields, all.options.AsJSON = r.options.GoFields, r.options.AsJSON
		}
		all.options.Projections = append(all.options.Projections, r.options.Projections...)
		all.options.CRDs = append(all.options.CRDs, r.options.CRDs...)
		all.program = append(all.program, r.program...)
		if r.err != nil {
			all.err = errors.Join(all.err, r.err)
		}
	}
	all.start = start(all.program)
	return all, all.err
}

// Ignoring returns r, except that what a rule with one of flags matches is ignored too.
func (r Rule) Ignoring(flags Flags) Rule {
	r.start = r.start.Ignoring(flags)
	if r.start != nil {
		r.program = r.start.program
	}
	return r
}

// Options returns the rules that have no path.
func (r Rule) Options() Options { return r.options }

// AsJSON returns r, but reading Go values as JSON whatever r says.
func (r Rule) AsJSON() Rule {
	r.options.GoFields, r.options.AsJSON = false, true
	return r
}

// Start returns the state at the root of a value.
func (r Rule) Start() *State { return r.start }

// Labels returns every rule that has a path, as it was written.
func (r Rule) Labels() []string {
	var labels []string
	for _, in := range r.program {
		if in.effect != nil {
			labels = append(labels, in.label)
		}
	}
	return labels
}

// Positional reports whether a path names an item by its index, which sorting would change.
func (r Rule) Positional() bool {
	return slices.ContainsFunc(r.program, func(in instruction) bool { return in.step.Kind == path.Index })
}
