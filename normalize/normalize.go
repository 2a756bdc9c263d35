package normalize

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Normalize returns a deep copy of v in canonical form: unordered lists are
// sorted, what is ignored or equal to its default is left out, and quantities,
// durations and texts have their one spelling. What v's Go type cannot hold
// stays as it is written. The result has v's real secrets, and is equal to v
// unless a rule names an item by its index. Where leaving things out would
// change its meaning, it is only sorted. Its locks are free.
//
// It shares no memory with v, except inside a marshaler that has unexported
// references and neither DeepCopyInto nor an unmarshaler that restores it.
// Under [GoFields] it sorts unexported lists too, and shares errors, functions,
// channels and map keys, whose identity matters.
func Normalize[T any](v T, rules ...Rule) (T, error) {
	var out T
	err := inspect(v, rules, view.Comparing, func(w *view.View, root view.Node, compiled rule.Rule) {
		if root.Written.Kind() == value.Object && value.Of(v).IsNilMap() {
			out = v
			return
		}
		canonical := bytes.Clone(w.Encode(root))
		if w.Failed() {
			return
		}
		if compiled.Positional() { // sorting changes which item an index names, and so the meaning
			if sorted, err := value.BuildAs(w.Reading(), v, w.Normalize(root)); err == nil {
				canonical = bytes.Clone(w.Encode(w.RootOf(sorted)))
			}
		}
		build := func(x value.Value) (err error) {
			if out, err = value.BuildAs(w.Reading(), v, x); err == nil && !bytes.Equal(canonical, w.Encode(w.RootOf(out))) {
				return errors.New("its Go type cannot hold it in order")
			}
			return err
		}
		if build(w.Normalize(root)) == nil {
			return
		}
		// Leaving something out may change the meaning of the rest, as with an ignored field that a rule selects by.
		sorted, _ := w.Sorted(root)
		if err := build(sorted); err != nil {
			w.Fail(err)
		}
	})
	if err != nil {
		var zero T
		return zero, err
	}
	return out, nil
}

// Canonical returns the canonical form of v as compact JSON with sorted members.
// It has v's real secrets.
func Canonical(v any, rules ...Rule) ([]byte, error) {
	var canonical []byte
	err := inspect(v, rules, view.Comparing, func(w *view.View, root view.Node, _ rule.Rule) {
		canonical = bytes.Clone(w.Encode(root))
	})
	if err != nil {
		return nil, err
	}
	return canonical, nil
}

// Hash returns "v1-" and the first 32 lower-case base32 characters of the
// SHA-256 of v's canonical form, which is a valid label value.
//
// It is a stored format: the same value and rules give the same hash in every
// process and every later release. The hash of a guessable secret can be guessed.
// [GoFields] is an error.
func Hash(v any, rules ...Rule) (string, error) {
	var sum [sha256.Size]byte
	err := inspect(v, rules, view.Hashing, func(w *view.View, root view.Node, _ rule.Rule) {
		sum = sha256.Sum256(w.Encode(root))
	})
	if err != nil {
		return "", err
	}
	return "v1-" + lowerBase32.EncodeToString(sum[:20]), nil
}

var lowerBase32 = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// inspect calls use with a view of v, and returns the error that the view meets.
func inspect(v any, rules []Rule, purpose view.Purpose, use func(*view.View, view.Node, rule.Rule)) (err error) {
	compiled, err := Compile(rules...)
	if err != nil {
		return err
	}
	if purpose == view.Hashing && rule.Rule(compiled).Options().Reading != value.JSON {
		return errors.New("normalize: Hash refuses GoFields, since the names of private fields are no stored format")
	}
	defer view.Recover("normalize", &err)
	w := view.New(rule.Rule(compiled), purpose)
	defer w.Close()
	w.ShowNothing()
	root := w.RootOf(v)
	use(w, root, rule.Rule(compiled))
	if err := w.Err(view.Input{Root: root}); err != nil {
		return fmt.Errorf("normalize: %w", err)
	}
	return nil
}
