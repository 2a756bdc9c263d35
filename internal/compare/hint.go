package compare

import (
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/cmdline"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/view"
)

// hint sets the line that stands below the latest change.
func (r *Result) hint(line string) { r.Changes[len(r.Changes)-1].Hint = line }

// hintAtFlag names the flag whose value is the latest change, which its index does not.
func (r *Result) hintAtFlag(from, to *view.Node) {
	if !from.Secret() && !to.Secret() {
		r.hint("the value of " + printable.Escape(printable.Cut(to.Value.Text(), MaxValue, "…")))
	}
}

// hintAtRule suggests a rule for the latest change, a reorder of a list, unless the rule is likely to hide a real change.
func (r *Result) hintAtRule(v *view.View, a, b *view.Node) {
	place := r.Changes[len(r.Changes)-1].Place.String()
	x, y := v.Entries(a), v.Entries(b)
	wordsA, wordsB := view.Words(x), view.Words(y)
	switch {
	case a.Rules().Effect().Order != schema.Unstated:
		// The caller has said what this order means.
	case cmdline.HasFlagsToMove(wordsA) || cmdline.HasFlagsToMove(wordsB):
		advice := "if the order of flags means nothing, pass normalize.Flags(" + goString(place) + ")"
		if !slices.Equal(v.Identities(view.ArrangeLike(y, x), nil), v.Identities(x, nil)) {
			advice += "; this change counts even then"
		}
		r.hint(advice)
	case slices.ContainsFunc(wordsA, cmdline.IsFlag), OrderMayCount(a, place), OrderMayCount(b, place):
	default:
		r.hint("if this order means nothing, pass normalize.Unordered(" + goString(place) + ")")
	}
}

func goString(s string) string {
	if strings.Contains(s, `"`) && strconv.CanBackquote(s) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}
