package value

import (
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Disclosure is what the marshaler of a value writes, where the value is read by
// its fields instead. What that leaves out, such as a redacted password, must not be shown.
type Disclosure struct {
	Output Value // null if the marshaler fails
	words  map[string]bool
	all    bool // the marshaler is an embedded field's, and says nothing of the other fields
}

// Redacts reports whether t is read by its fields although it has a marshaler, which may redact.
func (t *Type) Redacts() bool { return t != nil && t.marshals }

// Disclose runs the marshaler of a value whose type [Type.Redacts].
func (v Value) Disclose() *Disclosure {
	d := &Disclosure{Output: v.marshalCopy(), words: map[string]bool{}}
	eachText(d.Output, func(text string) bool {
		for _, word := range wordsOf(text) {
			d.words[word] = true
		}
		return true
	})
	for i, s := range v.origin().t.slots {
		if d.Output.t != nil && s.embedded && marshals(indirect(s.t.goType)) {
			embedded := unlock(addressOf(v.origin().rv).Elem().Field(i))
			d.all = d.all || Same(d.Output, Value{embedded, s.t}.marshalCopy())
		}
	}
	return d
}

// marshalCopy returns the JSON of v, or null. It marshals a copy, whose locks are free, and whose caches may be filled.
func (v Value) marshalCopy() Value {
	v = v.origin()
	scratch := reflect.New(v.t.goType).Elem()
	if !v.Sound() || v.t.clone(scratch, v.rv, descent{}) != nil {
		return Value{}
	}
	plain, err := at(scratch, TypeOf(v.t.goType), 0).Plain()
	if err != nil {
		return Value{}
	}
	return Of(plain)
}

// Shows reports whether the marshaler has written every word of a member or an item.
func (d *Disclosure) Shows(part Value) bool {
	return d.all || d.Output.t != nil && eachText(part.disclosed(), d.hasWordsOf)
}

func (d *Disclosure) hasWordsOf(text string) bool {
	words := wordsOf(text)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !d.words[word] })
}

// disclosed returns what v's own marshaler writes, which is the most that will be shown of it.
func (v Value) disclosed() Value {
	if v.t.Redacts() {
		return v.marshalCopy()
	}
	return v
}

// eachText calls yield with the strings and numbers in v that could be a secret, until it returns false.
func eachText(v Value, yield func(string) bool) bool {
	isTime := v.t != nil && v.t.leaf == &timeLeaf // marshalers spell times and durations in many ways
	if isTime || v.t.IsDuration() || v.IsZero() {
		return true
	}
	parts := v.Items()
	switch v = v.Resolve(); v.Kind() {
	case String:
		return yield(v.Text())
	case Number:
		return yield(v.Spelling())
	case Object:
		for _, m := range v.Members(nil) {
			if m.Field == nil || !m.Field.Tag.Ignore {
				parts = append(parts, m.Value)
			}
		}
	default:
	}
	for _, part := range parts {
		if !eachText(part.disclosed(), yield) {
			return false
		}
	}
	return true
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
