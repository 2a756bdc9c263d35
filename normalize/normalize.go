package normalize

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"fmt"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Normalize returns a deep copy of v in canonical form: unordered lists are
// sorted, what is ignored or equal to its default is left out, and quantities,
// durations and texts have their one spelling. What v's Go type cannot hold
// stays as it is written. The result has v's real secrets, and is equal to v
// unless a rule names an item by its index.
//
// It shares no memory with v, except inside a marshaler that has unexported
// references and neither DeepCopyInto nor an unmarshaler that restores it.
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
		var err error
		out, err = value.Build(v, w.Normalize(root))
		// The last resort where leaving something out changes the meaning of the rest, as with a field that a rule selects by.
		if err != nil || !compiled.Positional() && !bytes.Equal(canonical, w.Encode(w.Root(value.Of(out)))) {
			if out, err = value.Build(v, value.Of(v)); err != nil {
				w.Fail(err)
			}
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
	defer view.Recover("normalize", &err)
	w := view.New(rule.Rule(compiled), purpose)
	defer w.Close()
	root := w.Root(value.Of(v))
	use(w, root, rule.Rule(compiled))
	if err := w.Err(view.Input{Root: root}); err != nil {
		return fmt.Errorf("normalize: %w", err)
	}
	return nil
}
