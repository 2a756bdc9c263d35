// Package view shows a value's canonical children: what is left of its members
// and items once rules, struct tags and schemas have ignored, folded, defaulted
// and parsed them. Encoding walks one view and comparing zips two, so they agree.
//
// A default is filled in for comparing and left out for encoding.
//
//	node.go, object.go, list.go   what governs a node, and its children
//	recognize.go                  which schema a value has
//	gofields.go, face.go          reading Go values by their fields, and where JSON is read instead
//	project.go                    By rules
//	graph*.go                     cycles and shared pointers
//	equal.go, encode.go           the two operations that the rest builds on
//	normalize.go, sorted.go       the canonical form as a Go value
//	show.go, secret*.go           values for people
//	exact.go, pinned.go, literal.go, precedence.go   what a prediction of a write asks
package view

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// View is the state of one operation. It is not safe for concurrent use.
//
// After the first error every method returns quickly with a meaningless
// result, so callers check once, with [View.Err].
type View struct {
	rules   rule.Rule
	start   *rule.State // of rules, for this view alone
	options rule.Options
	mode
	known  *kube.Table
	err    error
	texts  map[textKey]*Text
	orders map[value.Value]sorted // while normalizing
	blind  bool                   // encode without regard to any order

	plodding     bool   // take no shortcut; only tests set it
	showsNothing bool   // see [View.ShowNothing]
	rootTraits   traits // what [View.RootOf] gives a root
	readsFields  bool   // some root is read by its fields, so that a part that is read as JSON may have unexported ones
	surveyed     bool
	sound        bool                        // the survey has found all to be readable
	graph        *graph                      // nil if the values are trees
	namesakes    map[[2]string][]value.Label // the labels that have been encoded, by package and name
	disclosures  map[value.Value]*value.Disclosure

	differences differences
	lookups     *lookups

	// Stacks, so that a walk allocates nothing once they have grown.
	members value.Members
	buf     []byte
	spans   []span
}

var pool = sync.Pool{New: func() any { return &View{lookups: new(lookups)} }}

// New returns a view, which the caller closes.
func New(rules rule.Rule, purpose Purpose) *View {
	v, _ := pool.Get().(*View)
	v.rules, v.options, v.start = rules, rules.Options(), rules.Start().Remembering()
	v.mode = modeOf(purpose, &v.options)
	v.showsNothing = v.frozen
	if v.fields {
		v.rootTraits = byFields | keysCount
	}
	return v
}

// Rules returns the rules of the operation.
func (v *View) Rules() rule.Rule { return v.rules }

// ShowNothing spares the search for secrets in marshalers and texts, for an operation that reports no value.
func (v *View) ShowNothing() { v.showsNothing = true }

// Close ends the use of v and of every slice that it returned.
func (v *View) Close() {
	const maxMembers, maxBytes = 512, 1 << 20
	if cap(v.members) > maxMembers || cap(v.buf) > maxBytes || cap(v.spans) > maxBytes/64 {
		return
	}
	clear(v.members[:cap(v.members)])
	*v = View{lookups: v.lookups, members: v.members[:0], buf: v.buf[:0], spans: v.spans[:0]}
	pool.Put(v)
}

// Recover turns a panic in a method of the caller's types, such as IsZero, into an error. It must be deferred.
func Recover(prefix string, err *error) {
	switch r := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("%s: panic while reading a value: %w", prefix, r)
	default: // its words may quote a secret
		*err = fmt.Errorf("%s: a method of a value, such as IsZero, called panic with a %T", prefix, r)
	}
}

func (v *View) table() *kube.Table {
	switch {
	case v.known != nil:
	case v.frozen:
		v.known = kube.First()
	default:
		v.known = kube.Current()
	}
	return v.known
}

// Failed reports whether an error has occurred.
func (v *View) Failed() bool { return v.err != nil }

// Fail records an error, unless there is one already.
func (v *View) Fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

// failAt records an error about n, without the words of a marshaler that may quote a secret.
func (v *View) failAt(n *Node, err error) {
	var failure *value.MarshalError
	if errors.As(err, &failure) && (n.MayHoldSecret() || n.Written.Secrecy() != 0) {
		err = fmt.Errorf("marshaling %v failed", failure.Type)
	}
	v.Fail(err)
	n.Value = value.Value{}
}

// Input is a root and the name by which errors call it.
type Input struct {
	Name string
	Root Node
}

// Err returns the first error, with its place among the inputs. The place is
// found by a second walk, so that the first need not keep track of one.
func (v *View) Err(inputs ...Input) error {
	first := v.err
	if first == nil {
		return nil
	}
	for _, in := range inputs {
		v.err = nil
		place := v.Walk(v.root(in.Root.Written, in.Root), "", func(Node, path.Place) bool { return true })
		if v.err != nil {
			return fmt.Errorf("%s%s: %w", in.Name, locate(in.Name, place), v.err)
		}
	}
	if v.err = first; errors.Is(first, value.ErrTooDeep) && v.rules.Start().Ahead(rule.Default) {
		return fmt.Errorf("a Default rule applies within its own value: %w", first)
	}
	return first
}

func locate(input string, place path.Place) string {
	const limit = 200 // a cycle's path goes on for a thousand steps
	text := printable.Cut(place.String(), limit, "…")
	if input == "" {
		return "at " + text
	}
	return " at " + text
}
