package difftest

import (
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/redact"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Contains asserts that got has all that want states, and passes over the rest of got.
// Either may be typed or decoded; what one knows of kinds, defaults and secrets serves both.
//
// A struct's field that holds its zero value states nothing. To state a zero, use a pointer
// or a map. In a map[string]any, nil and an empty list state that got has nothing there. Each item of a list must be
// contained in an item of its own, and in the same order unless the list is unordered.
// Under [normalize.Flags], a flag and its value are one item.
func Contains(t assert.TestingT, want, got any, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	message := explain(missing(want, got, strictly(rules)))
	return message == "" || assert.Fail(t, message)
}

// missing says what want states and got lacks, or returns "".
func missing(want, got any, rules []normalize.Rule) (string, error) {
	var report diff.Report
	err := withView(rules, func(v *view.View) error {
		x, y := v.RootsOf(want, got)
		if !v.Equal(x, y) {
			v.Validate(x)
			v.Validate(y)
			s := search{v, &report, new(view.Verdicts), new(view.Verdicts)}
			if !s.contains(x, y, "") && report.Empty() {
				s.miss(diff.Modified, x, y, "")
			}
		}
		return v.Err(view.Input{Name: "want", Root: x}, view.Input{Name: "got", Root: y})
	})
	if err != nil || report.Empty() {
		return "", err
	}
	return describe("Not contained (want → got)", report, rules, want, got), nil
}

// A search looks for what one value states in another.
type search struct {
	view   *view.View
	report *diff.Report // nil while it only tries a candidate

	// In values with cycles, the pairs that this search has been through, and those that its quiet form has.
	searched, tried *view.Verdicts
}

func (s search) quiet() search { return search{view: s.view, searched: s.tried, tried: s.tried} }

func (s search) contains(want, got view.Node, place path.Place) bool {
	v := s.view
	if want.Label().IsZero() || got.Label().IsZero() {
		want, got = want.Unlabeled(), got.Unlabeled()
	}
	want, got = v.Face(want, got)
	want, got = want.GovernedLike(got), got.GovernedLike(want)
	switch {
	case v.Failed() || v.Equal(want, got):
		return true
	case v.IsGraph():
		return s.searched.Decide(&want, &got, func() bool { return s.containsParts(want, got, place) })
	}
	return s.containsParts(want, got, place)
}

func (s search) containsParts(want, got view.Node, place path.Place) bool {
	v := s.view
	switch x, y := v.Text(&want), v.Text(&got); {
	case want.Kind() != got.Kind() || want.Label() != got.Label():
	case want.Kind() == value.Object:
		return s.object(want, got, place)
	case want.Kind() == value.List && want.Value.Len() > 0:
		return s.list(want, got, place)
	case x != nil && y != nil && x.IsTree && y.IsTree:
		if !want.Secret() {
			return s.contains(v.Tree(&want, x), v.Tree(&got, y), place)
		}
		// The names within a secret text are secret too.
		if s.quiet().contains(v.Tree(&want, x), v.Tree(&got, y), place) {
			return true
		}
	}
	return s.miss(diff.Modified, want, got, place)
}

// miss records a difference, and returns false.
func (s search) miss(kind diff.Kind, want, got view.Node, place path.Place) bool {
	if s.report == nil {
		return false
	}
	if got.Absent() {
		kind = diff.Removed
	} else if want.Absent() {
		kind = diff.Added
	}
	from, to := s.view.ShowPair(want.MaskedLike(got), got.MaskedLike(want))
	s.report.Changes = append(s.report.Changes, diff.Change{Path: place.String(), Kind: kind, From: from, To: to})
	if s.view.ShowsKeys(&want) || s.view.ShowsKeys(&got) {
		s.mask(s.found()-1, redact.Context{InText: true}, path.Place(place.String()))
	}
	return false
}

func (s search) object(want, got view.Node, place path.Place) bool {
	v := s.view
	x, y := v.OpenWritten(want), v.OpenWritten(got)
	defer v.Release(&x)
	stated := slices.DeleteFunc(slices.Clone(x.Members), value.Member.IsUnset)
	if want.Type == nil || want.Type.Rewrite == nil && want.Type.Resource == nil {
		return s.members(stated, &x, &y, place)
	}
	if s.quiet().members(stated, &x, &y, place) {
		return true
	}
	// The schema relates members to each other, as a Secret's stringData to its data, and needs them all.
	whole := slices.Clone(y.Members)
	for _, m := range stated {
		whole = whole.Set(m.Name, m.Value)
	}
	x, y = v.Open(want.Holding(want.Written.WithMembers(whole))), v.Open(got)
	return s.members(x.Members, &x, &y, place)
}

func (s search) members(stated value.Members, want, got *view.Object, place path.Place) bool {
	all := true
	for i := 0; i < len(stated) && (all || s.report != nil); i++ {
		name := stated[i].Name
		x, y := s.view.Child(want, want.Slot(name)), s.view.Child(got, got.Slot(name))
		if want.Value.Type().IsTree() && x.OnlyKey() {
			if y.OnlyKey() {
				continue
			}
			x = s.view.Child(want, view.Slot{Member: value.Member{Name: name}})
		}
		all = (x.Ignored() || x.LeftOut() || y.Ignored() || s.contains(x, y, place.Member(name))) && all
	}
	return all
}
