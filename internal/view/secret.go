package view

import (
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
)

// Mask stands for a secret.
const Mask = "***"

// hidesMember reports whether a member of n must not be shown whatever the schema
// says: a Secret may be read under Literal, or be mere data inside another object.
func hidesMember(n *Node, name string) bool {
	if (name == "data" || name == "stringData") && (mayBeSecret(n) || n.Written.Secrecy() != 0) {
		return true
	}
	return holdsEarlierObject(name) || n.Written.ModelHides(name)
}

// mask makes n secret where a marshaler or a text stands between a secret and what marks it.
func (v *View) mask(n *Node) {
	switch t := n.Written.Type(); {
	case t.Redacts() && n.Kind() != value.Object && n.Kind() != value.List:
		if plain, _ := n.Value.Plain(); !value.Same(value.Of(plain), v.disclosure(n).Output) {
			n.traits |= secret | redacted
			return
		}
	case t.Redacts() && n.rules.Waiting() && v.rulesMaskItsJSON(n):
		n.traits |= secret
		return
	case t.IsSecret(), t.IsMarshaler() && n.Written.Secrecy()&value.SecretField != 0, t.IsError() && quotesPassword(n.Written.Message()):
		n.traits |= secret
		return
	}
	if n.format() != nil && v.hidesText(n) {
		n.traits |= secret
	}
}

// rulesMaskItsJSON reports whether the rules find a secret in what n's marshaler writes. Their paths may not lead to its fields.
func (v *View) rulesMaskItsJSON(n *Node) (found bool) {
	written := Node{Written: v.disclosure(n).Output, rules: n.rules, depth: n.depth, traits: final}
	v.interpret(&written, true)
	v.Walk(written, "", func(part Node, _ path.Place) bool {
		text := v.Text(&part)
		found = found || part.Secret() && !part.Absent() || text != nil && text.Err != nil && part.MayHoldSecret()
		return !found
	})
	return found
}

// withholds reports whether n is read by its fields, and has a marshaler that leaves out a member or an item.
func (v *View) withholds(n *Node, part value.Value) bool {
	return !v.showsNothing && !n.is(secret) && n.Written.Type().Redacts() && !v.disclosure(n).Shows(part)
}

func (v *View) disclosure(n *Node) *value.Disclosure {
	if v.disclosures[n.Written] == nil {
		if v.disclosures == nil {
			v.disclosures = map[value.Value]*value.Disclosure{}
		}
		v.disclosures[n.Written] = n.Written.Disclose()
	}
	return v.disclosures[n.Written]
}

// holdsEarlierObject knows the annotations in which kubectl, kapp, Rancher and
// their like keep what they applied, secrets and all.
func holdsEarlierObject(name string) bool {
	const kapp = "kapp.k14s.io/original" // the shortest, and the start of original-diff
	return len(name) >= len(kapp) &&
		(strings.Contains(name, "/last-applied") || strings.HasPrefix(name, kapp) || name == "objectset.rio.cattle.io/applied")
}

// mayBeSecret goes by shape where there is no kind: the JSON of a typed Secret usually has none.
func mayBeSecret(n *Node) bool {
	if n.goType.Field("stringData") != nil {
		return true
	}
	if kind := n.Value.Get("kind").Text(); kind != "" {
		apiVersion := n.Value.Get("apiVersion").Text()
		return kind == "Secret" && (apiVersion == "v1" || apiVersion == "")
	}
	return !n.Value.Get("stringData").IsZero() || n.Value.Get("metadata").Kind() == value.Object && n.Value.Get("type").Text() != ""
}

// MayHoldSecret reports whether n is secret, or a rule may call a part of it so.
// Words about the whole of such a value, such as a parser's, must not be shown.
func (n *Node) MayHoldSecret() bool { return n.Secret() || n.rules.Ahead(rule.Secret) }

// Masked returns n as a secret.
func (n Node) Masked() Node {
	n.traits |= secret
	return n
}

// WouldMask reports whether a text in n's place must not be shown.
func (n *Node) WouldMask(text string) bool {
	return n.Secret() || n.Written.Type().IsError() && quotesPassword(text)
}

// MaskedLike returns n with the secrets of another node in its place, whose Go type may have tags.
func (n Node) MaskedLike(other Node) Node {
	if other.is(secret) && !other.is(redacted) {
		n.traits &^= redacted
	}
	if n.traits |= other.traits & secret; n.goType == nil {
		n.goType = other.goType
	}
	return n
}

// BlankItem returns an absent item of the list n, which has only its secrets for [Node.MaskedLike].
func (n *Node) BlankItem() Node {
	return Node{goType: n.counterpart().item().goType, traits: n.traits & secret}
}

// counterpart is the other side of a change. If that is a struct whose Password is tagged
// secret, the member "Password" is masked on this side too, although it may be decoded JSON.
type counterpart struct {
	goType *value.Type
	value  value.Value // for the types that interfaces hold
}

func (n *Node) counterpart() counterpart { return newCounterpart(n.goType, n.Written) }

func newCounterpart(goType *value.Type, x value.Value) counterpart {
	if goType == nil {
		goType = x.Type().Concrete()
	}
	return counterpart{goType, x}
}

func (c counterpart) member(name string) (_ counterpart, isSecret bool) {
	if c.goType.IsMap() && !c.goType.HasStringKeys() { // finding the member would read the whole map
		return counterpart{goType: c.goType.Elem()}, false
	}
	isSecret = c.value.Hides(name)
	switch f := c.goType.Field(name); {
	case c.value.Type().IsMarshaler(): // what it writes has no tags
		return counterpart{}, isSecret
	case f != nil:
		return newCounterpart(f.Type.Concrete(), c.value.Get(name)), isSecret || f.Tag.Secret
	}
	return newCounterpart(c.goType.Elem(), c.value.Get(name)), isSecret
}

// item lets the first item stand for all.
func (c counterpart) item() counterpart {
	if c.value.Type().IsMarshaler() {
		return counterpart{}
	}
	return newCounterpart(c.goType.Elem(), c.value.Index(0))
}
