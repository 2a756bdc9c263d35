package diff

import (
	"fmt"
	"maps"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

func (r *Report) note(place path.Place, format string, args ...any) {
	r.Notes = append(r.Notes, Note{place.String(), fmt.Sprintf(format, args...)})
}

// noteUnparsed notes each text under a Text rule that its format refuses, unless that is noted already.
func (r *Report) noteUnparsed(v *view.View, root view.Node) {
	if rules := root.Rules(); !rules.Ahead(rule.Text) && rules.Effect().Format == nil {
		return
	}
	noted := map[Note]bool{}
	for _, n := range r.Notes {
		noted[n] = true
	}
	v.Walk(root, "", func(n view.Node, place path.Place) bool {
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

func (r *Report) notePruned(v *view.View, desired view.Node) {
	if desired.Type == nil || !desired.Type.Closed {
		return
	}
	v.Walk(desired, "", func(n view.Node, place path.Place) bool {
		if n.Pruned() && !n.Written.IsZero() {
			r.note(place, "the CRD does not declare this field, so the server drops or refuses it")
		}
		return n.Type != nil
	})
}

// noteRefusals says why the server would refuse a write, other than for an immutable field.
func (r *Report) noteRefusals(notes []schema.Note, w Writer) {
	completed := false
	for _, n := range notes {
		switch {
		case n.Kind == schema.Refused:
			r.note(n.Place, "the server refuses this write: %s", n.Detail)
		case !w.Apply:
		case n.Kind == schema.Evicted:
			r.note(n.Place, "the server refuses the apply while this stays, and apply cannot remove it: update with Merge's result once")
		case r.Empty():
		case n.Kind == schema.Emptied:
			r.note(n.Place, "apply turns this into null by removing all its parts, which the server may refuse: update with Merge's result once")
		case n.Kind == schema.Completed && !completed:
			completed = true
			r.note("", "the server refuses an apply that would undo what it added on creation: update with Merge's result")
		}
	}
}

// noteLockedOrder notes an order that means nothing, and that the server still refuses to change.
func (r *Report) noteLockedOrder(request predict.Request, rules []normalize.Rule) {
	// The same values have just been read without error, and a note is no reason to fail.
	_ = withView(append(slices.Clip(rules), normalize.Ordered("**")), view.Predicting, func(v *view.View) error {
		write, err := predict.Write(v, request)
		if err != nil {
			return err
		}
		strict := changes(v, write.Live, write.After)
		if i := slices.IndexFunc(strict.Changes, func(c Change) bool { return c.Immutable }); i >= 0 {
			const text = "differs only in order, but the server refuses an apply that reorders it: keep live's order, or update with Merge's result"
			r.Notes = append(r.Notes, Note{strict.Changes[i].Path, text})
		}
		return nil
	})
}

// noteStale takes the changes from what apply leaves to what creating desired would give.
func (r *Report) noteStale(stale Report) {
	for _, c := range stale.Changes {
		from, to := showPair(c)
		text := fmt.Sprintf("stays %s, where creating desired would give %s", from, to)
		if c.To == nil {
			text = fmt.Sprintf("stays %s, although desired does not have it", from)
		}
		r.Notes = append(r.Notes, Note{c.Path, text + ": apply changes only what it has set"})
	}
}

// noteManagers notes that the writer has no entry, and makes one note for each other manager, at its first addition.
func (r *Report) noteManagers(notes []schema.Note, w Writer) {
	var others []string
	places := map[string][]string{}
	for _, n := range notes {
		switch n.Kind {
		case schema.NoEntry:
			others = append(others, n.Detail)
		case schema.Added:
			places[n.Detail] = append(places[n.Detail], n.Place.String())
		default:
		}
	}
	if len(others) > 0 {
		entry := "entry"
		if w.Apply {
			entry = "Apply entry"
		}
		r.note("metadata.managedFields", "no %s for manager %q, so what only live has counts as others': %s", entry, w.Manager, listOf(others))
	}
	for _, manager := range slices.Sorted(maps.Keys(places)) {
		all := places[manager]
		slices.Sort(all)
		text := fmt.Sprintf("set by manager %q, and kept", manager)
		if len(all) > 1 {
			text += "; also " + listOf(all[1:])
		}
		r.Notes = append(r.Notes, Note{all[0], text})
	}
}

// listOf joins the first few of names, and counts the rest.
func listOf(names []string) string {
	return printable.List(len(names), 5, func(i int) string { return names[i] })
}
