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
// stays as it is written. The result has v's real values and secrets, also under
// [By], and means the same as v unless a rule names an item by its index. Where leaving
// things out would change its meaning, it is only sorted. Mutexes in the copy are unlocked.
//
// A value that JSON can hold is normalized as its JSON. A field tagged `json:"-"` is then
// copied as it is, but for a link to a parent or a value with private references, such
// as a client, which is left zero, so that diff.Equal needs [AsJSON] to call it equal to v.
// A marshaler that has unexported references is copied by its
// DeepCopyInto or its unmarshaler, and is shared if neither can.
//
// Any other value, and any under [By], is read by its fields: the unexported ones are copied and sorted too, and so
// is a cycle. Errors, functions, channels and map keys are shared, since their identity matters.
// A client or a context is copied like the rest, so tag its field `steady:"ignore"`, which leaves it zero.
func Normalize[T any](v T, rules ...Rule) (out T, err error) {
	compiled, err := Compile(rules...)
	if err != nil {
		return out, err
	}
	defer view.Recover("normalize", &err)
	r := rule.Rule(compiled)
	if options := r.Options(); !options.GoFields && !options.AsJSON && options.Projections == nil && !value.Of(v).Unfolds() {
		if out, err := normalizeFor(view.Encoding, v, r); err == nil {
			return out, nil
		}
	}
	return normalizeFor(view.Inspecting, v, r)
}

func normalizeFor[T any](purpose view.Purpose, v T, rules rule.Rule) (out T, err error) {
	err = inspect(v, rules, purpose, func(w *view.View, root view.Node) {
		given := w.Reading().Of(v).Unlabeled()
		if given.IsNilMap() {
			out = v
			return
		}
		if purpose == view.Encoding {
			w.KeepMapKeys() // or diff.Equal would tell the result from v
			root = w.RootOf(v)
		}
		w.Survey(root, view.Node{})
		if w.Validate(root); w.Failed() {
			return
		}
		meant := v
		if rules.Positional() { // sorting changes which item an index names, and so the meaning
			if sorted, err := value.BuildAs(w.Reading(), v, w.Normalize(root, given)); err == nil {
				meant = sorted
			}
		}
		build := func(x value.Value) (err error) {
			if out, err = value.BuildAs(w.Reading(), v, x); err == nil && !equal(purpose, rules, meant, out) {
				return errors.New("its Go type cannot hold it in order")
			}
			return err
		}
		if build(w.Normalize(root, given)) == nil || w.Failed() {
			return
		}
		// Leaving something out may change the meaning of the rest, as with an ignored field that a rule selects by.
		sorted, changed := w.Sorted(root)
		if !changed {
			sorted = given
		}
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

func equal(purpose view.Purpose, rules rule.Rule, a, b any) bool {
	w := view.New(rules, purpose)
	defer w.Close()
	w.ShowNothing()
	return w.Equal(w.RootsOf(a, b))
}

// Canonical returns the canonical form of v as compact JSON with sorted members.
// It has v's real secrets. What JSON cannot hold is an error, unless the rules have [GoFields]. So is [By].
func Canonical(v any, rules ...Rule) ([]byte, error) {
	var canonical []byte
	if err := encode(v, rules, view.Encoding, func(text []byte) { canonical = bytes.Clone(text) }); err != nil {
		return nil, err
	}
	return canonical, nil
}

// Hash returns "v1-" and the first 32 lower-case base32 characters of the
// SHA-256 of v's canonical form, which is a valid label value.
//
// It is a stored format: the same value and rules give the same hash in every
// process and every later release. The hash of a guessable secret can be guessed.
// [GoFields] and [By] are errors.
func Hash(v any, rules ...Rule) (string, error) {
	var sum [sha256.Size]byte
	if err := encode(v, rules, view.Hashing, func(text []byte) { sum = sha256.Sum256(text) }); err != nil {
		return "", err
	}
	return "v1-" + lowerBase32.EncodeToString(sum[:20]), nil
}

var lowerBase32 = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// encode calls use with the canonical JSON of v.
func encode(v any, rules []Rule, purpose view.Purpose, use func(text []byte)) error {
	compiled, err := Compile(rules...)
	switch options := rule.Rule(compiled).Options(); {
	case err != nil:
		return err
	case options.Projections != nil:
		return fmt.Errorf("normalize: %w", rule.ErrProjection)
	case options.GoFields && purpose == view.Hashing:
		return errors.New("normalize: Hash refuses GoFields, since the names of private fields are no stored format")
	}
	return inspect(v, rule.Rule(compiled), purpose, func(w *view.View, root view.Node) { use(w.Encode(root)) })
}

// inspect calls use with a view of v, and returns the error that the view meets.
func inspect(v any, rules rule.Rule, purpose view.Purpose, use func(*view.View, view.Node)) (err error) {
	defer view.Recover("normalize", &err)
	w := view.New(rules, purpose)
	defer w.Close()
	w.ShowNothing()
	root := w.RootOf(v)
	use(w, root)
	if err := w.Err(view.Input{Root: root}); err != nil {
		return fmt.Errorf("normalize: %w", err)
	}
	return nil
}
