package kube

import (
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// secretStrategy models Convert_v1_Secret_To_core_Secret, in pkg/apis/core/v1/conversion.go,
// and ValidateSecretUpdate, in pkg/apis/core/validation.
func secretStrategy(t *Table) {
	t.at("core/v1.Secret").
		immutable("type").
		immutableWhen(isMarkedImmutable, "data", "immutable").
		strategy(schema.Strategy{ToStorage: foldStringData, ToRequest: unfoldStringData, PrepareDesired: spellAsStored})
}

// unfoldStringData moves back to stringData what desired has there. Apply owns what it sends, under that name.
func unfoldStringData(body, desired value.Value) value.Value {
	stated := desired.Get("stringData").Members(nil)
	var plain value.Members
	data := slices.DeleteFunc(body.Get("data").Members(nil), func(m value.Member) bool {
		text, err := base64.StdEncoding.DecodeString(m.Value.Text())
		if _, ok := stated.Find(m.Name); !ok || err != nil || !utf8.Valid(text) {
			return false
		}
		plain = append(plain, value.Member{Name: m.Name, Value: value.Of(string(text))})
		return true
	})
	if len(plain) > 0 {
		body = body.With(value.Value{}.WithMembers(plain), "stringData")
	}
	if len(data) == 0 && len(stated) > 0 && !isSet(desired.Get("data")) {
		return without(body, "data")
	}
	if len(plain) > 0 {
		body = body.With(value.Value{}.WithMembers(data), "data")
	}
	return body
}
