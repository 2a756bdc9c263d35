package compare

import (
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/redact"
	"github.com/steady/steady/internal/value"
)

// SecretPlaces returns what a name makes secret in item i of a list, if that item stands at place: all of it after a
// flag such as --password, or the value of a variable such as DB_PASSWORD. A path with an index does not show that.
func SecretPlaces(list value.Value, i int, place path.Place) (places []path.Place) {
	item := list.Index(i)
	if i > 0 && redact.IsFlagValue(list.Index(i-1).Text(), item.Text()) {
		return []path.Place{place}
	}
	if slices.ContainsFunc(redact.NameFields, func(field string) bool { return redact.IsSecretName(item.Get(field).Text()) }) {
		for _, field := range redact.ValueFields {
			places = append(places, place.Member(field))
		}
	}
	return places
}

// markSecret marks the changes that lie within places.
func markSecret(changes []Change, places []path.Place) {
	for i := range changes {
		if slices.ContainsFunc(places, changes[i].Place.Within) {
			changes[i].Secrecy.Secret = true
		}
	}
}

// Shown writes both sides of c for one line, with what looks like a secret masked.
func (c Change) Shown() (from, to string) {
	at := redact.At(c.Place.String(), c.Secrecy)
	return ShowPair(c.Kind, at.Value(c.From), at.Value(c.To))
}
