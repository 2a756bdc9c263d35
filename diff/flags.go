package diff

import (
	"strings"

	"github.com/steady/steady/internal/cmdline"
	"github.com/steady/steady/internal/view"
)

// byFlag reports on the words of two command lines, flag by flag, so that those that have
// only moved are not mentioned. It reports whether the order stayed, as far as that counts.
func (p *pairing) byFlag() (inOrder bool) {
	a, b := cmdline.Parse(view.Words(p.a)), cmdline.Parse(view.Words(p.b))
	inB, inA := p.pairArgs(a, b)
	for i, j := range inB {
		var partner cmdline.Arg
		if j >= 0 {
			partner = b[j]
		}
		p.reportArg(a[i], partner)
	}
	for j, i := range inA {
		if i < 0 {
			p.reportArg(cmdline.Arg{}, b[j])
		}
	}
	return keepsOrder(a, inB)
}

// pairArgs pairs equal arguments, and then the rest by name.
func (p *pairing) pairArgs(a, b []cmdline.Arg) (inB, inA []int) {
	whole := func(args []cmdline.Arg, entries []view.Entry) []string {
		identities := make([]string, len(args))
		for i, arg := range args {
			identities[i] = arg.Name + " " + strings.Join(p.view.Identities(entries[arg.Start:arg.End], nil), " ")
		}
		return identities
	}
	x, y := whole(a, p.a), whole(b, p.b)
	inB, inA = view.Pair(x, y)
	byName := func(identities []string, args []cmdline.Arg, partners []int) []string {
		for i, partner := range partners {
			if partner < 0 {
				identities[i] = args[i].Name
			}
		}
		return identities
	}
	return view.Pair(byName(x, a, inB), byName(y, b, inA))
}

// reportArg compares two arguments word by word. Either may have no words.
func (p *pairing) reportArg(from, to cmdline.Arg) {
	for k := range max(from.End-from.Start, to.End-to.Start) {
		i, j, before := within(from.Start+k, from.End), within(to.Start+k, to.End), len(p.Changes)
		p.report(i, j, nil)
		if k == 1 && from.End > 0 && to.End > 0 && len(p.Changes) > before {
			p.hintAtFlag(&p.a[from.Start].Node, &p.b[to.Start].Node)
		}
	}
}

// keepsOrder reports whether no argument that has a partner has passed one of its own name, or one that may not move.
func keepsOrder(args []cmdline.Arg, partners []int) bool {
	latest := map[string]int{} // the partner of the latest argument of each name
	highest := 0
	for i, j := range partners {
		name := args[i].Name
		switch {
		case j < 0:
			continue
		case j < latest[name], j < latest[""], name == "" && j < highest:
			return false
		}
		latest[name], highest = j, max(highest, j)
	}
	return true
}
