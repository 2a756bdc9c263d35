package redact

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
)

// Context is what a value's path does not tell about where it stands.
type Context struct {
	Secret bool // it is the value of a secret variable or flag
	InText bool // it lies in the tree of a text, or may hold one, so the names of members are keys of a text
}

// Or returns what holds in either context.
func (c Context) Or(d Context) Context { return Context{c.Secret || d.Secret, c.InText || d.InText} }

// A Place knows what to mask in the value that stands there.
type Place struct {
	Context
	holdsVariables bool // its members are variables or flags
	isVariable     bool // it is an item such as {name: DB_PASSWORD, value: x}
}

// At returns the place that a printed path names.
func At(printed string, c Context) Place {
	p := Place{Context: c}
	steps, _ := path.Parse(printed) // a path that a caller has made up tells nothing
	for _, step := range steps {
		if step.Kind == path.Member {
			p = p.member(strings.Join(step.Name, "*"))
			continue
		}
		p = Place{Context: p.Context, isVariable: slices.ContainsFunc(step.Keys, func(k path.Key) bool {
			return slices.Contains(NameFields, k.Field) && IsSecretName(strings.Join(k.Value, "*"))
		})}
	}
	return p
}

// The members of an item that stands for a variable or a header.
var (
	NameFields  = []string{"name", "Name", "key", "Key"}
	ValueFields = []string{"value", "Value", "values", "Values"}
)

// keptDigest is the member in which config.Keeping has a digest of its matches. A weak password could be guessed from it.
const keptDigest = "!kept"

func (p Place) member(name string) Place {
	next := Place{Context: p.Context, holdsVariables: endsInAny(fold(name), variableMaps)}
	isKey := p.InText || p.holdsVariables || isVariable(name)
	next.Secret = p.Secret || isKey && IsSecretName(name) || p.isVariable && slices.Contains(ValueFields, name) ||
		p.InText && name == keptDigest
	return next
}

// Value returns a copy of a plain JSON value, with its secrets masked.
func (p Place) Value(x any) any {
	if _, isBool := x.(bool); x == nil || isBool {
		return x
	}
	if p.Secret {
		return Mask
	}
	switch x := x.(type) {
	case string:
		return Text(x)
	case []any:
		return p.list(x)
	case map[string]any:
		return p.object(x)
	}
	return x
}

// Lines masks a text as [Text] does, or else every line of it, if all of it is secret.
func (p Place) Lines(text string) string {
	if p.Secret {
		return maskSpans(text, []span{{0, len(text)}})
	}
	return Text(text)
}

func (p Place) list(items []any) []any {
	masked, previous := make([]any, len(items)), ""
	for i, item := range items {
		word, _ := item.(string)
		masked[i] = Place{Context: Context{IsFlagValue(previous, word), p.InText}}.Value(item)
		previous = word
	}
	return masked
}

// IsFlagValue reports whether word is the value of a secret flag that stands before it.
func IsFlagValue(previous, word string) bool {
	return IsSecretFlag(previous) && !strings.HasPrefix(word, "--")
}

func (p Place) object(members map[string]any) map[string]any {
	for _, field := range NameFields {
		name, _ := members[field].(string)
		p.isVariable = p.isVariable || IsSecretName(name)
	}
	masked := make(map[string]any, len(members))
	for name, member := range members {
		masked[Inline(name)] = p.member(name).Value(member)
	}
	return masked
}
