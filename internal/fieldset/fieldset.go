// Package fieldset edits the entries of managedFields. Package owner only asks
// about them, and so reads them in place.
package fieldset

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/steady/steady/internal/value"
)

// The operations of an entry.
const (
	Apply  = "Apply"
	Update = "Update"
)

// Entry is one element of managedFields.
type Entry struct {
	Manager     string `json:"manager,omitempty"`
	Operation   string `json:"operation,omitempty"`
	APIVersion  string `json:"apiVersion,omitempty"`
	Time        string `json:"time,omitempty"` // RFC 3339 in UTC, which sorts as text
	FieldsType  string `json:"fieldsType,omitempty"`
	Fields      Set    `json:"fieldsV1,omitzero"`
	Subresource string `json:"subresource,omitempty"`
}

// Entries returns a copy of an object's managedFields. An error starts with its place.
func Entries(object value.Value) ([]Entry, error) {
	list := object.Get("metadata", "managedFields")
	if kind := list.Kind(); kind != value.List && kind != value.Null {
		return nil, fmt.Errorf("metadata.managedFields: it is %v, not a list", kind)
	}
	entries := make([]Entry, list.Len())
	for i := range entries {
		if err := entries[i].read(list.Index(i)); err != nil {
			return nil, fmt.Errorf("metadata.managedFields[%d]: %w", i, err)
		}
	}
	return entries, nil
}

func (e *Entry) read(x value.Value) error {
	plain, err := x.Plain()
	if err != nil {
		return err
	}
	data, err := json.Marshal(plain)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, e)
}

// SameWriter reports whether the server takes two entries for one.
func (e Entry) SameWriter(o Entry) bool {
	return e.Manager == o.Manager && e.Operation == o.Operation && e.Subresource == o.Subresource &&
		(e.Operation == Apply || e.APIVersion == o.APIVersion)
}

// Set is a set of fields in the form FieldsV1. Its keys are "f:name", "k:{keys}" and
// "v:value". Below the root, a place is itself in the set if it has no keys, or the key ".".
// No method modifies a Set, and results share memory with it.
type Set map[string]Set

// Union returns the fields that are in either set.
func (s Set) Union(o Set) Set {
	union := make(Set, len(s)+len(o))
	maps.Copy(union, s)
	for key, theirs := range o {
		ours, shared := s[key]
		if !shared {
			union[key] = theirs
			continue
		}
		union[key] = ours.Union(theirs)
		if (len(ours) == 0) != (len(theirs) == 0) {
			union[key]["."] = Set{}
		}
	}
	return union
}

// Split returns the fields at and below the leaves of places, and the rest.
func (s Set) Split(places Set) (within, rest Set) {
	within, rest = Set{}, maps.Clone(s)
	for key, below := range places {
		part, found := s[key]
		var others Set
		if len(below) > 0 {
			part, others = part.Split(below)
			found = len(part) > 0
		}
		if !found {
			continue
		}
		if within[key], rest[key] = part, others; len(others) == 0 {
			delete(rest, key)
		}
	}
	return within, rest
}
