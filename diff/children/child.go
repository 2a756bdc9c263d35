package children

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

// step decides what to do with one desired object.
func (p *Policy) step(c *child) (Step, error) {
	switch {
	case c.live == nil:
		return p.create(c)
	case c.live.isBeingDeleted():
		return c.step(Wait, "it is being deleted, and is created again once it has gone"), nil
	}
	if why := p.notOurs(c.live); why != "" {
		return c.step(Refuse, why), nil
	}
	if step, due, err := p.handOver(c); due || err != nil {
		return step, err
	}

	// The quicker question comes first. Without managedFields, Drift has to try out each guess.
	isStripped := !c.live.hasManagedFields()
	if isStripped && p.isCovered(c) {
		return c.step(Keep, ""), nil
	}
	j, err := judge(c, p.writer(), c.rules)
	switch {
	case err != nil:
		return Step{}, err
	case j.report.Remedy() == diff.RemedyNone:
		return p.follow(c, j)
	case !isStripped && p.isCovered(c):
		return c.step(Keep, ""), nil
	}
	if j, err = p.excuse(c, j); err != nil {
		return Step{}, err
	}
	return p.follow(c, j)
}

func (p *Policy) isCovered(c *child) bool {
	receipt, covered := p.Receipts[c.live.uid()]
	if covered {
		covered, _ = receipt.Covers(c.desired.given, c.live.given, c.rules) // Drift reports what cannot be read
	}
	return covered
}

func (p *Policy) writer() diff.Writer {
	return diff.Writer{Manager: p.Manager, Apply: p.Apply, Guess: p.Guess}
}

// notOurs says why an object must be left alone, if it must.
func (p *Policy) notOurs(live *object) (why string) {
	switch controller := live.controller(); {
	case controller.Get("uid").Text() == p.Owner:
		return ""
	case controller.Kind() != value.Null:
		return fmt.Sprintf("it has another controller: %s %s, with the UID %s", printable.Name(controller.Get("kind").Text()),
			printable.Name(controller.Get("name").Text()), printable.Name(controller.Get("uid").Text()))
	case !p.Adopt:
		return "it exists and has no controller: set Adopt to take it"
	}
	return ""
}

// handOver returns the step that takes over former managers' fields. That is done only once: many
// programs share a name such as "manager", and what one of them writes later is its own.
func (p *Policy) handOver(c *child) (_ Step, due bool, _ error) {
	if len(p.Formerly) == 0 {
		return Step{}, false, nil
	}
	entries := c.live.metadata.Get("managedFields").Items()
	if len(entries) == 0 || slices.ContainsFunc(entries, p.isOurEntry) {
		return Step{}, false, nil
	}
	patch, err := diff.Handover(c.live.given, p.writer(), p.Formerly...)
	step := c.step(Patch, "takes over the fields of a former manager")
	step.Body = patch
	return step, patch != nil, err
}

func (p *Policy) isOurEntry(entry value.Value) bool {
	// A manager that moves from update to apply names itself as a former one.
	isFormer := p.Apply && entry.Get("operation").Text() != fieldset.Apply && slices.Contains(p.Formerly, p.Manager)
	return entry.Get("manager").Text() == p.Manager && entry.Get("subresource").IsZero() && !isFormer
}

// judgement is a report, and how it was made.
type judgement struct {
	report  diff.Report
	writer  diff.Writer
	rules   normalize.Rule
	excused string // says which immutable differences the rules leave out, if any
}

// judge reports on a write by w, or on an update if only that will do.
func judge(c *child, w diff.Writer, rules normalize.Rule) (judgement, error) {
	report, err := diff.Drift(c.compared(), c.live.given, w, rules)
	if w.Apply && report.Remedy() == diff.RemedyUpdate {
		w.Apply = false
		return judge(c, w, rules)
	}
	// A plan takes this advice itself.
	report.Notes = slices.DeleteFunc(report.Notes, func(n diff.Note) bool { return strings.HasSuffix(n.Text, "send ApplyBody's result") })
	return judgement{report: report, writer: w, rules: rules}, err
}

// follow turns a report's remedy into a step.
func (p *Policy) follow(c *child, j judgement) (Step, error) {
	var step Step
	switch remedy := j.report.Remedy(); {
	case remedy == diff.RemedyNone:
		step = c.step(Keep, j.excused)
	case remedy == diff.RemedyReread, remedy == diff.RemedyWrite && p.mayMissHandover(c):
		step = c.step(Reread, "it was read without managedFields, which say whose its fields are")
	case remedy == diff.RemedyWrite:
		return p.write(c, j)
	case remedy == diff.RemedyWait:
		step = c.step(Wait, reasons(j.report))
	case remedy != diff.RemedyReplace && remedy != diff.RemedyOrphan, j.excused != "":
		step = c.step(Refuse, reasons(j.report))
	case !p.replaces(c):
		step = c.step(Refuse, fmt.Sprintf("only a new object can have this change, and %s is not among the kinds to Replace", c.desired.groupKind))
	default:
		return p.replace(c, j)
	}
	step.Report = j.report
	return step, nil
}

// mayMissHandover holds if a write could give Manager an entry before it has taken over from the former ones.
func (p *Policy) mayMissHandover(c *child) bool {
	return len(p.Formerly) > 0 && !p.Guess && !c.live.hasManagedFields()
}

func (p *Policy) replaces(c *child) bool {
	return slices.Contains(p.Replace, c.desired.groupKind.String())
}

// reasons joins the notes of a report. Those on its remedy are its last, so they come first.
func reasons(r diff.Report) string {
	const limit = 600
	var texts []string
	for _, n := range slices.Backward(r.Notes) {
		if n.Path == "." {
			texts = append(texts, n.Text)
		} else {
			texts = append(texts, n.Path+": "+n.Text)
		}
	}
	if len(texts) == 0 {
		return "the server would refuse the change"
	}
	return printable.Line(strings.Join(texts, "; "), limit)
}

func (c *child) step(action Action, why string) Step {
	step := c.desired.step(action, why)
	if c.live != nil {
		step.UID, step.ResourceVersion = c.live.version()
	}
	return step
}

func (o *object) step(action Action, why string) Step {
	return Step{Action: action, APIVersion: o.apiVersion, Kind: o.kind, Namespace: o.namespace, Name: o.name, Why: why}
}

func (o *object) version() (uid, resourceVersion string) {
	return o.uid(), o.metadata.Get("resourceVersion").Text()
}
