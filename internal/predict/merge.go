package predict

import (
	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// maxDepth is how deep values are merged; below it desired's is taken whole.
// Each level compares what is below it, so this keeps the work linear.
const maxDepth = 128

// predictor merges desired into live once.
type predictor struct {
	view         *view.View
	apply        bool
	custom       bool     // live is a custom resource
	seeksUnowned bool     // somebody will ask about unowned
	unsent       []string // see [Result.unsent]
	reallocated  []string // see [schema.Strategy]

	notes   []schema.Note
	unowned bool // live keeps something that desired lacks and no other manager owns
	asked   bool // the result may depend on whose something is
	nulls   int  // how many values apply has left null so far
}

// root merges whole objects, and runs their kind's strategy.
func (p *predictor) root(desired value.Value, live view.Node, owners *owner.Cursor, guessed bool) (result value.Value, changed bool) {
	at := site{owner: owners}
	if live.Kind() != value.Object || desired.Kind() != value.Object {
		result, changed = p.merge(desired, live, at)
		return result, changed && !p.view.Equal(live, live.Holding(result))
	}
	result, changed = p.object(desired, live, at)
	s := strategyOf(live.Type)
	if s.Reallocated == nil && s.PrepareForUpdate == nil {
		return result, changed
	}
	u := schema.Update{Desired: desired, Old: live.Value, New: result, Apply: p.apply, Guessed: guessed}
	if s.Reallocated != nil {
		if p.reallocated = s.Reallocated(&u); len(p.reallocated) > 0 {
			p.notes, p.unowned = nil, false
			u.New, changed = p.object(desired, live, at)
		}
	}
	if changed && s.PrepareForUpdate != nil {
		s.PrepareForUpdate(&u)
		p.notes = append(p.notes, u.Notes...)
	}
	return u.New, changed
}

// site is where a value stands in live.
type site struct {
	owner *owner.Cursor
	place path.Place
}

// whole returns the site within an atomic value, where all is the caller's.
func (s site) whole() site { return site{place: s.place} }

// merge returns what a value becomes when desired has one for it. Changed may be true of one that means the same.
func (p *predictor) merge(desired value.Value, live view.Node, at site) (result value.Value, changed bool) {
	if p.keeps(desired, &live) {
		return live.Written, false
	}
	return p.mergeDiffering(desired, live, at)
}

// keeps reports whether a list or object means what desired does, and so stays. Asking needs no site.
func (p *predictor) keeps(desired value.Value, live *view.Node) bool {
	if live.Field.Has(schema.DefaultedAsWhole | schema.Shared) {
		return false
	}
	written := live.Holding(live.Written)
	return mergesByParts(desired, &written) && p.view.Equal(live.Holding(desired), written)
}

func mergesByParts(desired value.Value, live *view.Node) bool {
	kind := live.Kind()
	return (kind == value.Object || kind == value.List) && kind == desired.Kind() && live.Depth() <= maxDepth
}

func (p *predictor) mergeDiffering(desired value.Value, live view.Node, at site) (result value.Value, changed bool) {
	if live = live.Holding(live.Written); !mergesByParts(desired, &live) {
		return p.copyOf(desired), true
	}
	start := len(p.notes)
	switch {
	case live.Kind() == value.List:
		result, changed = p.list(desired.ResolveMasked(), live, at)
	case isAtomic(desired, &live, at):
		result, changed = p.object(desired, live, at.whole())
	default:
		result, changed = p.object(desired, live, at)
	}
	if isOnlyPruned := changed && len(p.notes) == start; isOnlyPruned && p.apply && isEmpty(desired) {
		p.recordCollapsed(&live, result, at)
	}
	return result, changed
}

// copyOf frees a part of desired from its Go type, which live's need not know.
func (p *predictor) copyOf(desired value.Value) value.Value {
	plain, err := desired.Untyped()
	if err != nil {
		p.view.Fail(err)
	}
	return plain
}

func isAtomic(desired value.Value, live *view.Node, at site) bool {
	if live.Described() || at.owner.InMetadata() {
		return live.Field.Has(schema.Atomic)
	}
	// A manager that owns the whole may also have applied {}, which the server has filled. What a CRD preserves is never atomic.
	shape := at.owner.Shape()
	if !shape.Known || len(desired.Members(nil)) == 0 && (live.InDescribed() || at.owner.MayHaveAppliedEmpty()) {
		return live.Field.Has(schema.Atomic)
	}
	return !shape.Granular
}
