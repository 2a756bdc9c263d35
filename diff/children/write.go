package children

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/maphash"
	"slices"

	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

// serverMetadata is what a desired object has if it was copied from a live one.
var serverMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
	"deletionGracePeriodSeconds", "managedFields", "selfLink",
}

// create returns the step that creates a child, now or once its predecessor has gone.
func (p *Planner) create(d *draft) (step Step, err error) {
	// A fault in the object shows now, with its place, and not only once there is a live one.
	if _, err := normalize.Canonical(d.desired.given, asSent(d.rules)); err != nil {
		return Step{}, err
	}
	if d.desired.groupKind() == jobKind && hasTTL(d.wanted) {
		return d.step(Refuse, "it would run again each time that "+ttlField+" removes it: add Jobs to Prune, or drop that field"), nil
	}
	if d.live == nil && d.memory.expiring != 0 && d.memory.expiring == d.digest() {
		return d.step(Refuse, "it has gone, and had a "+ttlField+" that desired lacks: it may have run, so it does not run again"), nil
	}
	body := d.creation()
	step = d.desired.step(Create, "it does not exist"+d.remark)
	step.UID, step.ResourceVersion = "", ""
	if p.policy.Apply {
		if d.desired.builtIn() == nil {
			body = withoutNulls(body, schemaOf(body, d.rules))
		}
		// With a version, an apply still creates, but is a conflict if the object exists after all.
		step.Action, body = Apply, body.With(value.Of("1"), "metadata", "resourceVersion")
	}
	step.carried = carried{d.restart.record, d.restart.id, d.carried.kept}
	step.Wanted = d.digest()
	step.Body, err = p.encode(d, body)
	return step, err
}

// creation returns desired without what only the server sets.
func (d *draft) creation() value.Value {
	body := d.carried.on(d.wanted)
	status := value.Member{Name: "status", Value: body.Get("status")}
	if schemaOf(body, d.rules).IgnoresWriteOf(status, body.Members(nil)) {
		body = body.With(value.Value{}, "status")
	}
	for _, name := range serverMetadata {
		body = body.With(value.Value{}, "metadata", name)
	}
	return body
}

// withoutNulls drops the nulls that a create would prune, and that an apply refuses, such as tls: with only comments below it.
func withoutNulls(x value.Value, t *schema.Type) value.Value {
	switch x = x.Resolve(); x.Kind() {
	case value.List:
		items := x.Items()
		for i := range items {
			items[i] = withoutNulls(items[i], typeOf(t.Field("")))
		}
		return x.WithItems(items)
	case value.Object:
		var kept value.Members
		for _, m := range x.Members(nil) {
			switch f := t.Field(m.Name); {
			case f == nil && t != nil && (t.Preserves || t.Kind == schema.JSON):
			case m.Value.Kind() != value.Null:
				m.Value = withoutNulls(m.Value, typeOf(f))
			case !f.Has(schema.KeepNull | schema.Nullable):
				continue
			}
			kept = append(kept, m)
		}
		return x.WithMembers(kept)
	default:
		return x
	}
}

func typeOf(f *schema.Field) *schema.Type {
	if f == nil {
		return nil
	}
	return f.Type
}

// write returns the step that makes the changes of a judgement.
func (p *Planner) write(d *draft, j *judge.Judgement) (step Step, err error) {
	var body value.Value
	if step = d.step(Update, p.whyWrite(d, j)); j.Apply {
		step.Action = Apply
		body, err = j.ApplyBody()
	} else {
		body = j.Merged().Resolve()
	}
	if err != nil {
		return Step{}, err
	}
	found := d.withRestart(j.Findings, j.Merged().Resolve())
	if d.desired.groupKind() == podKind {
		found.Restarts = !slices.Equal(d.live.images(), (&object{whole: j.Merged().Resolve()}).images())
	}
	step.Adopts, step.Wanted = p.isUnowned(d.live), d.digest()
	step.Body, err = p.encode(d, body)
	return step.reporting(found), err
}

func (p *Planner) whyWrite(d *draft, j *judge.Judgement) string {
	switch {
	case len(d.restart.changed) > 0:
		return d.restart.why()
	case p.isUnowned(d.live):
		return "it has no controller, and is adopted"
	case p.policy.Apply && !j.Apply:
		return "an apply cannot make this change"
	case j.Next() == judge.None:
		return "the record of its inputs is updated, which restarts nothing"
	case j.Empty():
		return reasons(j)
	}
	return cmp.Or(d.admission.remark(), "it differs from desired") + d.remark
}

// digest returns [Step.Wanted].
func (d *draft) digest() uint64 {
	var hash string
	if !d.Derived || d.live != nil { // what is built from nothing may be random
		hash, _ = normalize.Hash(d.wanted, asSent(combine(d.rules.Ignoring(rule.Initial), ignoreBookkeeping))) // it has been read before
	}
	return maphash.String(seed, hash+d.restart.record)
}

// encode returns the JSON of a write, with its kind and Steady's annotations.
func (p *Planner) encode(d *draft, body value.Value) ([]byte, error) {
	body, err := p.annotate(d, body)
	if err != nil {
		return nil, err
	}
	if d.desired.Namespace == "" {
		body = body.With(value.Value{}, "metadata", "namespace")
	}
	plain, err := body.With(value.Of(d.desired.apiVersion), "apiVersion").With(value.Of(d.desired.Kind), "kind").Plain()
	if err != nil {
		return nil, errors.New("it cannot be written as JSON") // a marshaler's words may quote a secret
	}
	return json.Marshal(plain)
}
