package diff

import (
	"fmt"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

func (r *Report) note(place path.Place, format string, args ...any) {
	r.Notes = append(r.Notes, Note{place.String(), fmt.Sprintf(format, args...)})
}

// noteUnparsed notes each text under a Text rule that its format refuses. A text
// that has the same bytes on both sides is equal whatever it says, and is not parsed.
func (r *Report) noteUnparsed(v *view.View, a, b view.Node) {
	if rules := a.Rules(); !rules.Ahead(rule.Text) && rules.Effect().Format == nil {
		return
	}
	x, y := withoutTwins(textsIn(v, a), textsIn(v, b))
	noted := map[Note]bool{}
	for _, t := range append(x, y...) {
		v.Walk(t.Node, t.place, func(n view.Node, place path.Place) bool {
			if t := v.Text(&n); t != nil && t.Err != nil {
				note := Note{place.String(), "the text does not parse, so it is compared byte for byte"}
				// A format's error may quote the text.
				if !n.MayHoldSecret() {
					note.Text += ": " + t.Err.Error()
				}
				if !noted[note] {
					r.Notes, noted[note] = append(r.Notes, note), true
				}
			}
			return n.Rules().Ahead(rule.Text)
		})
	}
}

// placedText is a string under a Text rule.
type placedText struct {
	view.Node
	place path.Place
}

// textsIn returns the outermost texts in a value, and parses none.
func textsIn(v *view.View, root view.Node) (texts []placedText) {
	v.Walk(root, "", func(n view.Node, place path.Place) bool {
		if n.Kind() == value.String && n.Rules().Effect().Format != nil {
			texts = append(texts, placedText{n, place})
			return false
		}
		return n.Rules().Ahead(rule.Text)
	})
	return texts
}

// withoutTwins removes the texts that both sides have, at one place and with the same bytes.
func withoutTwins(x, y []placedText) (restX, restY []placedText) {
	inY := make(map[path.Place]value.Value, len(y))
	for _, t := range y {
		inY[t.place] = t.Value
	}
	twins := map[path.Place]bool{}
	for _, t := range x {
		other, ok := inY[t.place]
		twins[t.place] = ok && (value.Same(t.Value, other) || t.Value.Text() == other.Text())
	}
	isTwin := func(t placedText) bool { return twins[t.place] }
	return slices.DeleteFunc(x, isTwin), slices.DeleteFunc(y, isTwin)
}
