package predict

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Deviation is a place where the predicted object is not as desired has it, although the report names no change there.
// Sending desired itself would change it, and so would creating desired anew.
type Deviation struct {
	Kind  DeviationKind
	Place path.Place
	Names []string // of the members on the way there
}

// DeviationKind says how a value deviates.
type DeviationKind uint8

// The kinds of deviation.
const (
	InOrder    DeviationKind = iota
	InSpelling               // 1Gi and 1073741824, or two texts that a format calls equal
	Pinned                   // ignored or initial, and desired has another value
	PinnedOnly               // ignored or initial, and desired has none
)

// Deviations returns where After deviates from Desired. Those of the kind [PinnedOnly] take longer to find.
func (r *Result) Deviations(v *view.View, pinnedOnlyToo bool) []Deviation {
	f := finder{predictor: predictor{view: v, custom: isCustom(r.Live.Type)}, pinnedOnlyToo: pinnedOnlyToo}
	f.compare(r.Desired.Written, r.After, spot{})
	return f.found
}

// finder walks desired and a prediction in step.
type finder struct {
	predictor
	pinnedOnlyToo bool
	found         []Deviation
}

func (f *finder) wantsPinnedOnly(after *view.Node) bool {
	return f.pinnedOnlyToo && after.MayHoldPinned()
}

// spot is where a finder stands. It is spelled out only for a deviation.
type spot struct {
	parent *spot
	name   string
	item   *view.Entry
	keys   []string
}

func (f *finder) add(kind DeviationKind, at *spot) {
	place, names := f.spell(at)
	f.found = append(f.found, Deviation{kind, place, names})
}

func (f *finder) spell(at *spot) (path.Place, []string) {
	if at.parent == nil {
		return "", nil
	}
	place, names := f.spell(at.parent)
	if at.item != nil {
		return f.view.Place(place, at.item, at.keys), names
	}
	return place.Member(at.name), append(names, at.name)
}

func (f *finder) compare(desired value.Value, after view.Node, at spot) {
	kind := desired.Kind()
	switch {
	case after.Depth() > maxDepth || after.Pruned() || after.Field.Has(schema.Bookkeeping|schema.ReadOnly):
	case after.Ignored() || after.Pinned():
		f.comparePinned(desired, after, &at)
	case !f.wantsPinnedOnly(&after) && (kind == value.Null || f.view.Repeats(desired, after.Written)):
	case after.Written.Kind() == value.Object:
		f.members(desired, after.Holding(after.Written), &at)
	case after.Written.Kind() == value.List:
		f.items(desired, after.Holding(after.Written), &at)
	case f.isRespelled(desired, &after):
		f.add(InSpelling, &at)
	}
}

func (f *finder) comparePinned(desired value.Value, after view.Node, at *spot) {
	switch bare := f.view.Unpinned(after); {
	case desired.Kind() != value.Null:
		if f.view.Equal(bare, f.view.Unpinned(after.Holding(desired))) {
			f.compare(desired, bare, *at) // its order and spelling are pinned too
		} else {
			f.add(Pinned, at)
		}
	case f.pinnedOnlyToo && !bare.Absent() && (bare.Field == nil || !f.view.Equal(bare, bare.Holding(bare.Field.Default))):
		f.add(PinnedOnly, at)
	}
}

func (f *finder) members(desired value.Value, after view.Node, at *spot) {
	want, got := f.view.OpenWritten(after.Holding(desired)), f.view.OpenWritten(after)
	defer f.view.Release(&want)
	for zip := (view.Zip{A: want.Members, B: got.Members}); !f.view.Failed(); {
		w, g, ok := zip.Next()
		if !ok {
			return
		}
		switch {
		case !w.Present && !f.wantsPinnedOnly(&after), f.view.Identical(&got, &w, &g):
		case after.Depth() == 0 && after.Type.IgnoresWriteOf(w.Member, got.Members):
		default:
			f.compare(w.Value, f.view.Child(&got, g), spot{parent: at, name: w.Name})
		}
	}
}

func (f *finder) items(desired value.Value, after view.Node, at *spot) {
	m := f.pairAll(after.Holding(desired), after)
	paired := slices.DeleteFunc(slices.Clone(m.inHave), func(j int) bool { return j < 0 })
	if !slices.IsSorted(paired) {
		f.add(InOrder, at)
	}
	for j := range m.have {
		var want value.Value
		if i := m.inWant[j]; i >= 0 {
			want = m.want[i].Written
		}
		if !value.Same(want, m.have[j].Written) {
			f.compare(want, m.have[j].Node, spot{parent: at, item: &m.have[j], keys: m.keys})
		}
	}
	for i := range m.want {
		if m.inHave[i] < 0 && m.want[i].Ignored() {
			f.add(Pinned, &spot{parent: at, item: &m.want[i]})
		}
	}
}

// isRespelled reports whether the server would store another scalar for desired than the one that after has.
func (f *finder) isRespelled(desired value.Value, after *view.Node) bool {
	x, y := desired.Text(), after.Written.Text()
	switch {
	case f.custom && after.Written.Kind() == value.Null:
		return desired.Kind() == value.List // a custom resource stores []
	case desired.IsZero() || after.Written.Kind() == value.Null:
		return false
	case !f.custom && after.Type != nil && (after.Type.Kind == schema.Quantity || after.Type.Kind == schema.Millis):
		return inOtherFormat(x, y)
	}
	return x != y
}

// inOtherFormat reports whether a quantity would be stored unlike an equal one that is stored.
// The server respells 1000 as 1k, but keeps the formats of 1Gi and 1e3.
func inOtherFormat(written, stored string) bool {
	hasExponent := func(s string) bool { return strings.ContainsAny(strings.TrimRight(s, "Ei"), "eE") }
	isBare := strings.Trim(stored, "-0123456789") == ""
	return strings.HasSuffix(written, "i") != strings.HasSuffix(stored, "i") || !isBare && hasExponent(written) != hasExponent(stored)
}
