package difftest

import (
	"fmt"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/cmdline"
	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/redact"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

func (s search) list(want, got view.Node, place path.Place) bool {
	v := s.view
	m := matching{search: s.quiet(), want: v.Entries(&want), got: v.Entries(&got), fits: map[[2]int]bool{}}
	m.key = slices.Concat(got.Keys(), []string{"name"})[0]
	if got.IsCommandLine() {
		lacking := m.lackingWords()
		for _, word := range lacking {
			at, start := place.Index(word.Index), s.found()
			s.miss(diff.Removed, word.Node, got.BlankItem(), at)
			s.mask(start, redact.Context{Secret: true}, compare.SecretPlaces(want.Value, word.Index, at)...)
		}
		return len(lacking) == 0
	}
	ordered := !v.Unordered(&want) && !v.Unordered(&got)
	if ordered && m.inOrder() {
		return true
	}
	if ordered && !got.PartlyOrdered() && s.report == nil {
		return false
	}
	// Each item that is lacking has been tried against all of got's.
	const trials, fewest = 50_000, 10
	most := max(fewest, trials/(len(m.got)+1))
	if s.report == nil {
		most = 1
	}
	lacking := m.match(most)
	switch {
	case len(lacking) == 0 && (!ordered || got.PartlyOrdered() && v.KeepsOrder(&got, m.got, m.owner)):
		return true
	case len(lacking) == 0:
		s.adviseOnOrder(&got, m.got, place)
		return s.miss(diff.Reordered, want, got, place)
	case s.report == nil:
		return false
	}
	if len(lacking) == most {
		s.report.Notes = append(s.report.Notes, diff.Note{Path: place.String(), Text: fmt.Sprintf("the search stopped after %d missing items", most)})
	}
	keys := got.Keys()
	for _, i := range lacking {
		item, partner := m.want[i], view.Entry{Node: got.BlankItem()}
		if j := m.nearest(i); j >= 0 {
			partner, m.owner[j] = m.got[j], i
		}
		item.Node = item.GovernedLike(partner.Node)
		at, start := v.Place(place, &item, keys), s.found()
		if partner.Absent() || s.contains(item.Node, partner.Node, at) {
			s.miss(diff.Removed, item.Node, got.BlankItem(), at)
		}
		secrets := compare.SecretPlaces(want.Value, item.Index, at)
		if !partner.Absent() {
			secrets = append(secrets, compare.SecretPlaces(got.Value, partner.Index, at)...)
		}
		s.mask(start, redact.Context{Secret: true}, secrets...)
	}
	return false
}

// adviseOnOrder suggests the rule under which a list would be contained, unless that is likely to hide a real change.
func (s search) adviseOnOrder(list *view.Node, items []view.Entry, place path.Place) {
	isRuled := list.Rules().Effect().Order != schema.Unstated
	if !isRuled && !compare.OrderMayCount(list, place.String()) && !slices.ContainsFunc(view.Words(items), cmdline.IsFlag) {
		advice := diff.Note{Path: place.String(), Text: fmt.Sprintf("if this order means nothing, pass normalize.Unordered(%#q)", place)}
		s.report.Notes = append(s.report.Notes, advice)
	}
}

// A matching gives each wanted item one of got's that contains it.
type matching struct {
	search
	want, got []view.Entry
	key       string // the field that is most likely to identify an item
	owner     []int  // for each of got, its item of want, or -1
	fits      map[[2]int]bool
}

func (m *matching) fit(i, j int) bool {
	fits, known := m.fits[[2]int{i, j}]
	if !known {
		fits = m.contains(m.want[i].Node, m.got[j].Node, "")
		m.fits[[2]int{i, j}] = fits
	}
	return fits
}

func (m *matching) inOrder() bool {
	i := 0
	for j := 0; j < len(m.got) && i < len(m.want); j++ {
		if m.fit(i, j) {
			i++
		}
	}
	return i == len(m.want)
}

// lackingWords returns the words of the arguments that a command line lacks. A flag needs
// its value right behind it: `--min 9` is not in `--min 1 --max 9`.
func (m *matching) lackingWords() (lacking []view.Entry) {
	next := map[string]int{} // where to look for a flag of each name, and under "" for any word
	furthest := 0
	for _, arg := range cmdline.Parse(view.Words(m.want)) {
		j, width := max(next[arg.Name], next[""]), arg.End-arg.Start
		if arg.Name == "" {
			j = furthest
		}
		// An argument has one word or two.
		for j+width <= len(m.got) && (!m.fit(arg.Start, j) || !m.fit(arg.End-1, j+width-1)) {
			j++
		}
		if j+width > len(m.got) {
			lacking = append(lacking, m.want[arg.Start:arg.End]...)
		} else {
			next[arg.Name], furthest = j+width, max(furthest, j+width)
		}
	}
	return lacking
}

// match matches as many items as it can, in any order, and returns the first of the rest.
func (m *matching) match(most int) (lacking []int) {
	var equal []int
	equal, m.owner = view.Pair(m.view.Identities(m.want, nil), m.view.Identities(m.got, nil))
	index := newItemIndex(m.view, m.want, m.got)
	anywhere := func(int) []int { return index.all.items }
	for i := 0; i < len(m.want) && len(lacking) < most; i++ {
		if equal[i] < 0 && !m.place(i, index.likely, map[int]bool{}) && !m.place(i, anywhere, map[int]bool{}) {
			lacking = append(lacking, i)
		}
	}
	return lacking
}

// place finds an item for want's i among its candidates. It may move another: {a: 1} must leave {a: 1, b: 2} to an item that fits nothing else.
func (m *matching) place(i int, candidates func(i int) []int, tried map[int]bool) bool {
	for _, takeOver := range []bool{false, true} {
		for _, j := range candidates(i) {
			owner := m.owner[j]
			if (owner >= 0) != takeOver || tried[j] || !m.fit(i, j) {
				continue
			}
			if tried[j] = true; owner < 0 || m.place(owner, candidates, tried) {
				m.owner[j] = i
				return true
			}
		}
	}
	return false
}

// nearest returns the free item of got that want's i was probably meant for, or -1: the one with its key, or the only one left.
func (m *matching) nearest(i int) int {
	if m.want[i].Kind() != value.Object {
		return -1
	}
	wanted := m.view.Member(m.want[i].Node, m.key)
	var free []int
	for j, owner := range m.owner {
		if owner < 0 && (wanted.Absent() || m.view.Equal(wanted, m.view.Member(m.got[j].Node, m.key))) {
			free = append(free, j)
		}
	}
	if len(free) != 1 {
		return -1
	}
	return free[0]
}
