package compare

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/view"
)

// NoteUnparsed notes each text under a Text rule that its format refuses. A text
// that has the same bytes on both sides is equal whatever it says, and is not parsed; any other is then a change.
func (r *Result) NoteUnparsed(v *view.View, a, b view.Node) {
	if rules := a.Rules(); r.Empty() || !rules.Ahead(rule.Text) && rules.Effect().Format == nil {
		return
	}
	noted := map[Note]bool{}
	visit := func(n view.Node, place path.Place) bool {
		if t := v.Text(&n); t != nil && t.Err != nil {
			note := Note{Remark, place, "the text does not parse, so it is compared byte for byte"}
			// A format's error may quote the text.
			if !n.MayHoldSecret() {
				note.Text += ": " + t.Err.Error()
			}
			if !noted[note] {
				r.Notes, noted[note] = append(r.Notes, note), true
			}
		}
		return n.Rules().Ahead(rule.Text)
	}
	v.WalkBeyond(a, b.Value, "", visit)
	v.WalkBeyond(b, a.Value, "", visit)
}
