package children

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// draft is a child as it is to be stored, given the live object and the other children.
type draft struct {
	*child
	marks   marks
	wanted  value.Value // desired, with its marks
	rules   rule.Rule   // the child's, and those that other children imply
	carried carried
	restart restart
	remark  string // on what is left out of desired
}

// decide is the way of one child: whose it is, how it is marked, what differs, and whether that may be written now.
func (p *Planner) decide(c *child) (_ Step, err error) {
	defer view.Recover("reading it", &err)
	c.reset()
	if c.live != nil {
		if step, isBarred := p.barred(c); isBarred {
			return step, nil
		}
	}
	d := p.draft(c)
	if c.live != nil {
		if step, due, err := p.prepare(d); due || err != nil {
			return step, err
		}
	}
	if err := errors.Join(c.err, c.unmet, d.restart.err, misquoted(c)); err != nil {
		return Step{}, err
	}

	var step Step
	if c.live == nil {
		step, err = p.create(d)
	} else {
		step, err = p.change(d)
	}
	if err != nil {
		return Step{}, err
	}
	return p.gate(d, step), nil
}

func (p *Planner) draft(c *child) *draft {
	d := &draft{child: c, marks: p.marks(c), rules: c.rules, carried: carriedBy(c)}
	d.wanted = d.marks.on(&c.desired, p.policy.Owner)
	d.restart = p.restart(c, d.carried)
	switch c.desired.groupKind() {
	case secretKind:
		// Apply owns what it sends, so a key that was sent as stringData would stay in data once it is dropped.
		if r := c.desired.builtIn(); r != nil && holdsOnlyTexts(d.wanted.Get("stringData")) {
			d.wanted = d.wanted.WithMembers(r.ToStorage(d.wanted.Members(nil)))
		}
	case jobKind:
		if hasTTL(d.wanted) && p.policy.prunes(jobKind) {
			d.wanted = d.wanted.With(value.Value{}, "spec", ttlField)
			d.remark = "; " + ttlField + " is left out, so that it runs once and is pruned when it is no longer desired"
		}
	}
	if p.scaled[c.desired.Ref] && d.wanted.Get("spec", "replicas").Kind() == value.Null {
		d.rules = combine(d.rules, ignoreReplicas) // dropping the count would scale to 1 before the autoscaler has written
	}
	return d
}

const ttlField = "ttlSecondsAfterFinished"

var ignoreReplicas = normalize.Ignore("spec.replicas")

func hasTTL(job value.Value) bool { return job.Get("spec", ttlField).Kind() != value.Null }

// noteExpiry remembers a Job to which admission has given a TTL.
func (d *draft) noteExpiry() {
	if d.desired.groupKind() == jobKind && hasTTL(d.live.whole) && !hasTTL(d.desired.whole) {
		d.memory.expiring = d.digest()
	}
}

// holdsOnlyTexts is false for stringData that is empty, or of which the server will say what is wrong.
func holdsOnlyTexts(x value.Value) bool {
	members := x.Members(nil)
	return len(members) > 0 && !slices.ContainsFunc(members, func(m value.Member) bool { return m.Value.Kind() != value.String })
}

func combine(rules rule.Rule, more normalize.Rule) rule.Rule {
	both, _ := rule.Combine([]rule.Rule{rules, rule.Rule(more)}) // a malformed rule says so when it is used
	return both
}

// change returns the step for a child that exists.
func (p *Planner) change(d *draft) (Step, error) {
	d.noteExpiry()
	if p.isOffline || d.restart.needsWrite {
		return p.compare(d)
	}
	now := p.quiet(d)
	if now != (quiet{}) && now == d.memory.quiet {
		d.quiet = now
		return d.step(Keep, ""), nil
	}
	step, err := p.compare(d)
	if step.Action == Keep && step.Why == "" {
		d.quiet = now
	}
	return step, err
}

func (p *Planner) compare(d *draft) (Step, error) {
	// The quicker question comes first. Without managedFields, a judgement has to try out each guess.
	asksReceipt := !d.restart.needsWrite
	if asksReceipt && (!d.live.hasManagedFields() || d.desired.builtIn() == nil) {
		if p.isCovered(d) {
			return d.step(Keep, ""), nil
		}
		asksReceipt = false
	}
	asked, err := p.judge(d, d.rules)
	if err != nil {
		return Step{}, err
	}
	defer asked.Close()
	if asksReceipt && asked.Next() != judge.None && p.isCovered(d) {
		return d.step(Keep, ""), nil
	}
	rest, err := p.excuse(d, asked)
	if err != nil {
		return Step{}, err
	}

	switch remedy := rest.Next(); {
	case remedy == judge.None && !d.restart.needsWrite:
		return d.step(Keep, d.admission.remark()).reportingNotes(rest), nil
	case remedy == judge.Reread, !rest.Immutable() && remedy != judge.Wait && p.mayMissHandover(d.live):
		return d.step(Reread, lacksManagedFields).reporting(rest.Findings), nil
	case remedy == judge.None, remedy == judge.Send:
		return p.write(d, rest)
	case remedy == judge.Wait:
		step := d.step(Wait, reasons(rest)).reporting(rest.Findings)
		step.Poll = !p.isWatched(d.child)
		return step, nil
	}
	return p.immutable(d, asked, rest)
}

const lacksManagedFields = "it was read without managedFields, so field ownership is unknown"

func (s Step) reportingNotes(j *judge.Judgement) Step {
	if len(j.Notes) == 0 {
		return s
	}
	return s.reporting(j.Findings)
}

// judge judges a write by the policy's verb, or an update if only that will do.
func (p *Planner) judge(d *draft, rules rule.Rule) (*judge.Judgement, error) {
	w := judge.Writer{Manager: p.policy.Manager, Apply: p.policy.Apply, Guess: p.guesses(d.live)}
	desired := d.compared()
	j, err := judge.Write(desired, d.live.given, w, rules)
	if err == nil && j.Next() == judge.Update {
		w.Apply = false
		j, err = judge.Write(desired, d.live.given, w, rules)
	}
	if err != nil {
		return nil, fmt.Errorf("diff: %w", err)
	}
	j.AssumeOldestRelease() // the step has the write to try in place, which a newer server takes
	j.Notes = slices.DeleteFunc(j.Notes, func(n compare.Note) bool { return n.Topic == compare.SendBody })
	return j, nil
}

// guesses reports whether reading live again would not bring managedFields.
func (p *Planner) guesses(live *object) bool { return p.policy.Guess || live.isComplete }

// reasons joins the notes that explain a remedy. The last is the most telling, so it comes first.
func reasons(j *judge.Judgement) string {
	const limit = 600
	var texts []string
	for _, n := range slices.Backward(j.Notes) {
		switch {
		case n.Topic != compare.Reason:
		case n.Place == "":
			texts = append(texts, n.Text)
		default:
			texts = append(texts, n.Place.String()+": "+n.Text)
		}
	}
	if len(texts) == 0 {
		return "the server would refuse the change"
	}
	return printable.Line(strings.Join(texts, "; "), limit)
}
