package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/steady/steady/internal/jsonscan"
	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/internal/value"
)

// reader reads a JSON configuration key by key, so that each complaint can name
// its key. After the first error the rest are dropped.
type reader struct {
	err      error
	warnings []string
}

func (r *reader) failf(key, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %w", key, fmt.Errorf(format, args...))
	}
}

func (r *reader) warnf(key, format string, args ...any) {
	r.warnings = append(r.warnings, key+": "+fmt.Sprintf(format, args...))
}

// object is a JSON object whose members are being read.
type object struct {
	*reader
	path    string
	members []member
}

type member struct {
	name string
	raw  json.RawMessage
	read bool
}

// document returns the object that makes up data.
func (r *reader) document(data []byte) (*object, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the configuration is empty")
	}
	// encoding/json is the judge, as in node-problem-detector, but Decode names the line and the cause.
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		_, located := value.Decode(data)
		return nil, cmp.Or(located, err)
	}
	raw := bytes.TrimSpace(data)
	if raw[0] != '{' {
		return nil, fmt.Errorf("want a JSON object, got %s", describe(raw))
	}
	// Decoding would quietly turn such a byte in a path or argument into U+FFFD.
	for i, c := range string(data) {
		if c == utf8.RuneError && !bytes.HasPrefix(data[i:], []byte("\ufffd")) {
			return nil, textpos.Error(string(data), i, fmt.Sprintf("byte %#x is not UTF-8; save the file as UTF-8", data[i]))
		}
	}
	return r.object("", raw), nil
}

// object splits raw, which is valid JSON or absent, into its members.
func (r *reader) object(path string, raw json.RawMessage) *object {
	o := &object{reader: r, path: path}
	if raw == nil {
		return o
	}
	s := jsonscan.New(raw)
	if !s.Accept('{') {
		r.failf(path, "want an object, got %s", describe(raw))
		return o
	}
	for s.More(o.members == nil, '}') {
		name, _ := s.Key()
		o.members = append(o.members, member{name: name, raw: s.Raw()})
	}
	return o
}

// key returns the path of a member, quoted if it is not a plain word.
func (o *object) key(name string) string {
	if quoted := fmt.Sprintf("%.80q", name); name == "" || quoted[1:len(quoted)-1] != name || strings.ContainsAny(name, " .") {
		name = quoted
	}
	if o.path == "" {
		return name
	}
	return o.path + "." + name
}

// take returns a member's value, or nil if it is absent or null. As in
// node-problem-detector, case is ignored and the last of repeats wins.
func (o *object) take(name string) json.RawMessage {
	var raw json.RawMessage
	for i := range o.members {
		if m := &o.members[i]; strings.EqualFold(m.name, name) {
			if raw != nil {
				o.warnf(o.key(name), "repeated key; the last one is used")
			}
			m.read, raw = true, m.raw
		}
	}
	if string(raw) == "null" {
		return nil
	}
	return raw
}

// done warns of the members that nothing has read.
func (o *object) done() {
	for _, m := range o.members {
		if !m.read {
			o.warnf(o.key(m.name), "unknown key")
		}
	}
}

// decode returns a member's value, or fallback if there is none.
func decode[T any](o *object, name, want string, fallback T) T {
	raw := o.take(name)
	if raw == nil {
		return fallback
	}
	var v T
	if json.Unmarshal(raw, &v) != nil {
		o.failf(o.key(name), "want %s, got %s", want, describe(raw))
		return fallback
	}
	return v
}

func (o *object) text(name string) string { return decode(o, name, "a string", "") }
func (o *object) flag(name string) bool   { return decode(o, name, "true or false", false) }

func (o *object) required(name string) string {
	s := o.text(name)
	if s == "" {
		o.failf(o.key(name), "missing or empty")
	}
	return s
}

func (o *object) count(name string, least, fallback int) int {
	n := decode(o, name, "a whole number", fallback)
	if n < least {
		o.failf(o.key(name), "want at least %d, got %d", least, n)
	}
	return n
}

func (o *object) duration(name string, fallback time.Duration) time.Duration {
	const want = `a positive duration such as "30s"`
	s := decode(o, name, want, fallback.String())
	d, err := time.ParseDuration(s)
	if err != nil || d <= 0 {
		o.failf(o.key(name), "want %s, got %.80q", want, s)
	}
	return d
}

// list reads each item of an array member, which it gives with its key.
func list[T any](o *object, name string, read func(key string, item json.RawMessage) T) []T {
	items := decode[[]json.RawMessage](o, name, "an array", nil)
	if len(items) > maxListLength {
		o.failf(o.key(name), "%d items are more than the limit of %d", len(items), maxListLength)
		return nil
	}
	values := make([]T, len(items))
	for i, item := range items {
		values[i] = read(fmt.Sprintf("%s[%d]", o.key(name), i), item)
	}
	return values
}

func (o *object) objects(name string) []*object { return list(o, name, o.object) }

func (o *object) texts(name string) []string {
	return list(o, name, func(key string, item json.RawMessage) (text string) {
		if item[0] != '"' || json.Unmarshal(item, &text) != nil {
			o.failf(key, "want a string, got %s", describe(item))
		}
		return text
	})
}

// describe names a valid JSON value briefly, and safely for a terminal.
func describe(raw json.RawMessage) string {
	switch s := jsonscan.New(raw); s.Peek() {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		text, _ := s.Text()
		return fmt.Sprintf("the string %.80q", text)
	}
	return fmt.Sprintf("%.80s", raw)
}
