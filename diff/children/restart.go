package children

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/steady/steady/internal/compare"
	"github.com/steady/steady/internal/judge"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/normalize"
)

// RestartOnChange keeps two annotations, which are stored formats. The record is on the
// workload itself, so that it can come and go without a restart.
const (
	inputsAnnotation  = "steady/inputs"     // a [record], as JSON
	restartAnnotation = "steady/restart-id" // on the pod template, once an input has changed
)

// A record has a digest of each input, by a name such as "Secret shop/login".
// That is "absent", or "<as stored>.<by meaning>": new rules move only the second part, and a new order only the first.
type record map[string]string

const absent = "absent"

// restart is what RestartOnChange asks of a write.
type restart struct {
	record     string // for inputsAnnotation
	earlier    string // the record before this pass wrote any input
	id         string // for restartAnnotation
	changed    []Ref  // the inputs that pods restart for
	missing    []Ref
	needsWrite bool // live has another record
	err        error
}

// Inputs names what a child restarts for: see [RestartOnChange]. Each of them that exists must be in live, or be seen.
func (p *Planner) Inputs(i int) (refs []Ref) {
	inputs, _ := p.inputs(&p.children[i]) // the child's step has the error
	for _, input := range inputs {
		refs = append(refs, input.Ref)
	}
	return refs
}

func (p *Planner) statedInputs(c *child) []reference {
	if len(c.Inputs) == 0 {
		return nil
	}
	inputs, _ := p.inputs(c)
	return inputs
}

// inputs returns each input once. It is optional if the pod template names it, and never insists on it.
func (p *Planner) inputs(c *child) (inputs []reference, _ error) {
	if !c.RestartsOnChange {
		return nil, nil
	}
	if !c.desired.groupKind().rolls() {
		return nil, fmt.Errorf("RestartOnChange needs a Deployment, a StatefulSet or a DaemonSet, not a %s", printable.Name(c.desired.Kind))
	}
	optional := map[Ref]bool{}
	for _, r := range c.desired.podReferences() {
		if was, seen := optional[r.Ref]; r.groupKind().isData() {
			optional[r.Ref] = r.optional && (was || !seen)
		}
	}
	var refs []Ref
	if len(c.Inputs) == 0 {
		refs = slices.Collect(maps.Keys(optional))
	}
	for i, x := range c.Inputs {
		ref, err := p.nameOf(x, c)
		if err == nil && !ref.groupKind().isData() {
			err = fmt.Errorf("%v is no ConfigMap or Secret", ref)
		}
		if err != nil {
			return nil, fmt.Errorf("input %d of RestartOnChange: %w", i+1, err)
		}
		refs = append(refs, ref)
	}
	slices.SortFunc(refs, compareByStage)
	for _, ref := range slices.Compact(refs) {
		inputs = append(inputs, reference{ref, optional[ref]})
	}
	return inputs, nil
}

// restart compares the stored inputs of a child with its record.
func (p *Planner) restart(c *child, has carried) restart {
	inputs, err := p.inputs(c)
	r := restart{id: has.restartID, err: err}
	if !c.RestartsOnChange || err != nil {
		return r
	}
	var old record
	_ = json.Unmarshal([]byte(has.record), &old) // what is no record is replaced, and restarts nothing
	now, earlier := record{}, record{}
	for _, input := range inputs {
		name, live := input.String(), p.live(input.Ref)
		if live == nil && !input.optional {
			r.missing = append(r.missing, input.Ref)
			if was, ok := old[name]; ok {
				now[name] = was
			}
			continue
		}
		now[name], err = p.digest(live)
		earlier[name], r.err = now[name], errors.Join(r.err, err)
		if child := p.byRef[input.Ref]; has.record == "" && child != nil && child.first != nil && child.first != live {
			earlier[name], _ = p.digest(child.first)
		}
		if was, ok := old[name]; ok && differs(was, now[name]) {
			r.changed = append(r.changed, input.Ref)
		}
	}
	r.record, r.earlier = now.String(), earlier.String()
	r.needsWrite = has.record != "" && r.record != has.record
	if len(r.changed) > 0 {
		r.id = shortDigest(has.restartID, r.record) // with the old id in it, the new one differs even if the record does not
	}
	return r
}

func (r record) String() string {
	text, _ := json.Marshal(map[string]string(r))
	return string(text)
}

func differs(a, b string) bool {
	storedA, meaningA, _ := strings.Cut(a, ".")
	storedB, meaningB, _ := strings.Cut(b, ".")
	return storedA != storedB && meaningA != meaningB
}

// baseline returns the record for a workload to which RestartOnChange was added, or "" for one that has dropped it.
func (r restart) baseline(d *draft) (record string, due bool) {
	has := d.carried.record != ""
	return r.earlier, r.err == nil && has != d.RestartsOnChange && (!has || !d.Paused)
}

// digest returns the entry of a [record] for an input, which is nil if it does not exist.
func (p *Planner) digest(input *object) (string, error) {
	if input == nil {
		return absent, nil
	}
	// Whoever can read the workload knows the owner's UID, but no other Secret's.
	var key string
	if input.groupKind() == secretKind {
		if key = input.uid(); key == p.policy.Owner {
			version := shortDigest("", input.resourceVersion())
			return version + "." + version, nil
		}
	}
	rules := p.rules
	if c := p.byRef[input.Ref]; c != nil {
		rules = c.rules
	}
	data := value.Of(map[string]any{"apiVersion": "v1", "kind": input.Kind, "metadata": map[string]any{"name": input.Name}})
	for _, name := range []string{"data", "binaryData", "stringData"} {
		data = data.With(input.whole.Get(name), name)
	}
	stored, err := normalize.Hash(data)
	meaning, ruleErr := normalize.Hash(data, asSent(rules.Without(rule.Ignore)))
	if err = cmp.Or(err, ruleErr); err != nil {
		return "", fmt.Errorf("its input %v: %w", input.Ref, err)
	}
	return shortDigest(key, stored) + "." + shortDigest(key, meaning), nil
}

func shortDigest(key, text string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:12])
}

// why names the inputs that have changed.
func (r restart) why() string {
	names := printable.List(len(r.changed), 3, func(i int) string { return r.changed[i].String() })
	if len(r.changed) == 1 {
		return "its input " + names + " has changed"
	}
	return "its inputs " + names + " have changed"
}

// withRestart adds to some findings the change that restarts pods. It is made on the body, where no rule can ignore it.
func (d *draft) withRestart(f judge.Findings, after value.Value) judge.Findings {
	if len(d.restart.changed) == 0 {
		return f
	}
	at := pathOf(templateAnnotation(restartAnnotation)...)
	change := compare.Change{Place: at.Place, Named: at, Kind: compare.Added, To: d.restart.id, Digests: compare.DigestsOfTexts(d.carried.restartID, d.restart.id)}
	if d.carried.restartID != "" {
		change.Kind, change.From = compare.Modified, d.carried.restartID
	}
	f.Changes = append(slices.Clip(f.Changes), change)
	f.Edit += change.Digests.To
	f.Restarts = f.Restarts || d.desired.rollsOut(after)
	return f
}

// rollsOut reports whether a new pod template replaces the pods of a workload like o, once that is as after.
func (o *object) rollsOut(after value.Value) bool {
	r := o.builtIn()
	return r != nil && r.Rolls != nil && r.Rolls(after)
}
