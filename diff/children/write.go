package children

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

// serverMetadata is what a desired object has if it was copied from a live one.
var serverMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
	"deletionGracePeriodSeconds", "managedFields", "selfLink",
}

func (p *Policy) create(c *child) (step Step, err error) {
	// A fault in the object shows now, with its place, and not only once there is a live one.
	if _, err := normalize.Canonical(c.desired.given, c.rules); err != nil {
		return Step{}, err
	}
	body := value.Of(c.desired.given).Resolve()
	status := value.Member{Name: "status", Value: body.Get("status")}
	if schemaOf(body, c.rules).IgnoresWriteOf(status, body.Members(nil)) {
		body = body.With(value.Value{}, "status")
	}
	for _, name := range serverMetadata {
		body = body.With(value.Value{}, "metadata", name)
	}

	if step = c.step(Create, "it does not exist"); p.Apply {
		// With a version, an apply still creates, but is a conflict if the object exists after all.
		step.Action, body = Apply, body.With(value.Of("1"), "metadata", "resourceVersion")
	}
	if c.desired.groupKind == (groupKind{"batch", "Job"}) && body.Get("spec", "ttlSecondsAfterFinished").Kind() != value.Null {
		step.Why += "; while it is desired, it runs again each time that its TTL (ttlSecondsAfterFinished) removes it"
	}
	step.Body, err = p.encode(c, body)
	return step, err
}

// write returns the step that makes the changes of a report.
func (p *Policy) write(c *child, j judgement) (step Step, err error) {
	var body any
	if step = c.step(Update, j.excused); j.writer.Apply {
		step.Action = Apply
		body, _, err = diff.ApplyBody(c.compared(), c.live.given, j.writer, j.rules)
	} else {
		body, err = merge(c, j)
	}
	if err != nil {
		return Step{}, err
	}
	if step.Report = j.report; step.Why == "" {
		step.Why = p.whyWrite(c, j)
	}
	step.Body, err = p.encode(c, value.Of(body).Resolve())
	return step, err
}

func merge(c *child, j judgement) (any, error) {
	merged, _, err := diff.Merge(c.compared(), c.live.given, j.writer, j.rules)
	if err == nil {
		return merged, nil
	}
	// Drift has read both objects, so live's Go type cannot hold the result: it may be older than a manifest.
	live, err := c.plain(value.Of(c.live.given).Resolve())
	if err == nil {
		merged, _, err = diff.Merge(c.compared(), live, j.writer, j.rules)
	}
	return merged, err
}

func (p *Policy) whyWrite(c *child, j judgement) string {
	switch {
	case !c.live.isControlledBy(p.Owner):
		return "it has no controller, and is adopted"
	case p.Apply && !j.writer.Apply:
		return "an apply cannot make this change"
	case j.report.Empty():
		return reasons(j.report)
	}
	return "it differs from desired"
}

// replace returns the first half of a replacement.
func (p *Policy) replace(c *child, j judgement) (Step, error) {
	step := c.step(Delete, "only a new object can have this change, so it is replaced")
	step.Report, step.Orphan = j.report, j.report.Remedy() == diff.RemedyOrphan
	if asked, err := isAskedByRule(c, j); asked || err != nil {
		return step, err
	}

	write, err := p.write(c, j)
	if err != nil {
		return Step{}, err
	}
	// If the server takes the write, only the other changes can restart pods.
	rest, err := judge(c, j.writer, ignoring(j.rules, immutableChanges(j.report)))
	write.Report, write.Why = rest.report, "the server takes this change without a new object"
	write.Report.Changes, write.Report.Notes = slices.Clone(j.report.Changes), j.report.Notes
	for i := range write.Report.Changes {
		write.Report.Changes[i].Immutable = false
	}
	step.inPlace = &write
	return step, err
}

// isAskedByRule reports whether an Immutable rule covers one of the changes.
func isAskedByRule(c *child, j judgement) (bool, error) {
	unlocked := normalize.Rule(rule.Rule(j.rules).Ignoring(rule.Immutable))
	rest, err := diff.Drift(c.compared(), c.live.given, j.writer, unlocked)
	return len(immutableChanges(rest)) < len(immutableChanges(j.report)), err
}

func immutableChanges(r diff.Report) []diff.Change {
	return slices.DeleteFunc(slices.Clone(r.Changes), func(c diff.Change) bool { return !c.Immutable })
}

// encode returns the JSON of a write, with its kind and its stamp.
func (p *Policy) encode(c *child, body value.Value) ([]byte, error) {
	stamp, err := p.stamp(c)
	if err != nil {
		return nil, err
	}
	if c.desired.namespace == "" {
		body = body.With(value.Value{}, "metadata", "namespace")
	}
	if c.desired.groupKind == secretKind {
		body = withoutStringData(body)
	}
	plain, err := c.plain(withStamp(body, stamp))
	if err != nil {
		return nil, err
	}
	return json.Marshal(plain)
}

// withoutStringData moves a Secret's stringData into its data. Apply owns what it
// sends, so a key that was sent as stringData would stay in data once it is dropped.
func withoutStringData(secret value.Value) value.Value {
	texts := secret.Get("stringData").Members(nil)
	if len(texts) == 0 || slices.ContainsFunc(texts, func(m value.Member) bool { return m.Value.Kind() != value.String }) {
		return secret // the server says what is wrong with it
	}
	data := secret.Get("data").Members(nil)
	for _, text := range texts {
		data = data.Set(text.Name, value.Of(base64.StdEncoding.EncodeToString([]byte(text.Value.Text()))))
	}
	return secret.With(value.Value{}.WithMembers(data), "data").With(value.Value{}, "stringData")
}

// plain returns a form of c as decoded JSON, with the kind that a typed one may lack.
func (c *child) plain(form value.Value) (any, error) {
	plain, err := form.With(value.Of(c.desired.apiVersion), "apiVersion").With(value.Of(c.desired.kind), "kind").Plain()
	if err != nil {
		return nil, errors.New("it cannot be written as JSON") // a marshaler's words may quote a secret
	}
	return plain, nil
}
