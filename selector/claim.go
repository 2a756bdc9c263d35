package selector

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/steady/steady/internal/qualified"
)

const defaultRef = "default"

// A Ref names a group of resources that belong together. Refs are comparable with ==, and the zero value is the
// default group, so "no reference" has a single spelling.
type Ref struct{ name string }

// ParseRef reads a reference, which must be a valid label value. Both "" and "default" give the zero Ref.
// To use arbitrary text as a reference, pass it through [Value] first.
func ParseRef(s string) (Ref, error) {
	if err := qualified.WordOf(s).CheckValue(); err != nil {
		return Ref{}, fmt.Errorf("selector: reference %s %w", quote(s), err)
	}
	if s == defaultRef {
		return Ref{}, nil
	}
	return Ref{s}, nil
}

// String returns the reference, or "default" for the zero Ref. It is valid as a label value and as the name in a key.
func (r Ref) String() string { return cmp.Or(r.name, defaultRef) }

// An Owner is a resource that may own the children of its group.
type Owner struct {
	ID      string // unique and stable, such as namespace/name; an owner without one takes no part
	Ref     Ref
	Created time.Time
}

// A Claim is the outcome of [Resolve].
type Claim struct {
	Winner string   // the one owner that may write the child; empty if the group has none
	Losers []string // the group's other owners, sorted
}

// Resolve picks the owner of a child in group ref. The holder, which is the ID recorded on the child or empty, keeps
// it while it is among the group's owners. Otherwise the oldest wins, and among equally old ones the lowest ID.
// Owners of other groups take no part, and the order of owners does not matter, so every reconciler agrees.
func Resolve(ref Ref, holder string, owners []Owner) Claim {
	rivals := slices.DeleteFunc(slices.Clone(owners), func(o Owner) bool { return o.Ref != ref || o.ID == "" })
	if len(rivals) == 0 {
		return Claim{}
	}
	claim := Claim{Winner: holder}
	if !slices.ContainsFunc(rivals, func(o Owner) bool { return o.ID == holder }) {
		claim.Winner = slices.MinFunc(rivals, func(a, b Owner) int {
			return cmp.Or(a.Created.Compare(b.Created), strings.Compare(a.ID, b.ID))
		}).ID
	}
	for _, o := range rivals {
		if o.ID != claim.Winner {
			claim.Losers = append(claim.Losers, o.ID)
		}
	}
	claim.Losers = sortedSet(claim.Losers)
	return claim
}
