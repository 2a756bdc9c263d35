package children

import (
	"maps"
	"regexp"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// The stamp says which desired object a live one was written from. Unlike a receipt it outlasts the
// process, so a Pod that admission adds to is not replaced after each restart. It is a stored format.
const stampName = "steady/written-from"

var ignoreStamp = normalize.Ignore(`metadata.annotations["` + stampName + `"]`)

// stamp returns the stamp for a write, or "" if it gets none.
func (p *Policy) stamp(c *child) (string, error) {
	if !p.replaces(c) || c.desired.groupKind == secretKind {
		return "", nil
	}
	public := normalize.Rule(rule.Rule(c.rules).Ignoring(rule.Initial | rule.Secret).AsJSON())
	return normalize.Hash(c.desired.given, public, ignoreStamp)
}

func (o *object) stamp() string { return o.metadata.Get("annotations", stampName).Text() }

// withStamp sets the stamp of a body, or removes one that the write would outdate.
func withStamp(body value.Value, stamp string) value.Value {
	names := []string{"metadata", "annotations", stampName}
	switch {
	case stamp != "":
		return body.With(value.Of(stamp), names...)
	case body.Get(names...).Kind() != value.Null:
		return body.With(value.Value{}, names...)
	}
	return body
}

// compared returns desired with live's stamp, so that the stamp is no drift. An Ignore
// rule would not do: an ignored value that a new object would lack forbids a replacement.
func (c *child) compared() any {
	if stamp := c.live.stamp(); stamp != c.desired.stamp() {
		return withStamp(value.Of(c.desired.given).Resolve(), stamp)
	}
	return c.desired.given
}

// excuse judges again without the immutable changes, if a new object would differ from desired in all of them too.
func (p *Policy) excuse(c *child, j judgement) (judgement, error) {
	changes := immutableChanges(j.report)
	if len(changes) == 0 || c.live.stamp() == "" || j.report.Remedy() == diff.RemedyReread {
		return j, nil
	}
	if stamp, err := p.stamp(c); stamp != c.live.stamp() {
		return j, err
	}
	entries, err := fieldset.Entries(value.Of(c.live.given))
	if err != nil {
		return j, err
	}
	for _, change := range changes {
		if holdsMask(change.From) || holdsMask(change.To) || p.isClaimedByAnother(entries, change.Path) {
			return j, nil
		}
	}
	j, err = judge(c, p.writer(), ignoring(j.rules, changes))
	j.excused = "it was written from this desired object, so what the server made of it is left at " +
		printable.List(len(changes), 3, func(i int) string { return printable.Name(changes[i].Path) })
	return j, err
}

// holdsMask reports whether a value in a report has a secret, which the stamp does not cover.
func holdsMask(x any) bool {
	switch x := x.(type) {
	case []any:
		return slices.ContainsFunc(x, holdsMask)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(x)), holdsMask)
	}
	return x == view.Mask
}

func (p *Policy) isClaimedByAnother(entries []fieldset.Entry, place string) bool {
	steps, err := path.Parse(place)
	return err != nil || slices.ContainsFunc(entries, func(e fieldset.Entry) bool {
		return e.Manager != p.Manager && e.Fields.Touches(steps)
	})
}

// fromIndex matches a path from its first index on.
var fromIndex = regexp.MustCompile(`^((?:[^"\[]|"(?:[^"\\]|\\.)*"|\[)*?)\[\d+\].*`)

// ignoring adds a rule that leaves out changes. An index may name another item
// in desired than in live, so a change at tolerations[1] takes its whole list along.
func ignoring(rules normalize.Rule, changes []diff.Change) normalize.Rule {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = fromIndex.ReplaceAllString(change.Path, "$1")
	}
	both, _ := normalize.Compile(rules, normalize.Ignore(paths...)) // a malformed rule says so when it is used
	return both
}
