package difftest

import (
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/redact"
)

// mask masks the differences that are found at or below places, from number start on.
//
// A report masks by what a path and a value tell. Only the search knows the rest, such as which flag stands before a word.
func (s search) mask(start int, c redact.Context, places ...path.Place) {
	for i := start; i < s.found(); i++ {
		if change := &s.report.Changes[i]; slices.ContainsFunc(places, path.Place(change.Path).Within) {
			at := redact.At(change.Path, c)
			change.From, change.To = at.Value(change.From), at.Value(change.To)
		}
	}
}

// found returns the number of differences so far.
func (s search) found() int {
	if s.report == nil {
		return 0
	}
	return len(s.report.Changes)
}
