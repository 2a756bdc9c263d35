package compare

import (
	"strings"

	"github.com/steady/steady/internal/cmdline"
	"github.com/steady/steady/internal/view"
)

// byFlag reports on the words of two command lines, flag by flag, so that those that have
// only moved are not mentioned. It reports whether the order stayed, as far as that counts.
func (p *pairing) byFlag() (inOrder bool) {
	a, b := cmdline.Parse(view.Words(p.a)), cmdline.Parse(view.Words(p.b))
	wholeA, namesA := p.identifyArgs(a, p.a)
	wholeB, namesB := p.identifyArgs(b, p.b)
	inB, inA := pairInTwoRounds(wholeA, wholeB, namesA, namesB)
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

// identifyArgs returns each argument with its value, and its name alone.
func (p *pairing) identifyArgs(args []cmdline.Arg, entries []view.Entry) (whole, names []string) {
	for _, arg := range args {
		words := p.view.Identities(entries[arg.Start:arg.End], nil)
		whole, names = append(whole, arg.Name+" "+strings.Join(words, " ")), append(names, arg.Name)
	}
	return whole, names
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

func within(k, end int) int {
	if k < end {
		return k
	}
	return -1
}
