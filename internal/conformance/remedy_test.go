package conformance

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/internal/path"
)

// consequence matches a note on what the server does besides the changes.
var consequence = regexp.MustCompile(`^(is removed|changes|comes) too: the server`)

var itemSelector = regexp.MustCompile(`\[.*?\]`)

// errand is one case of following the remedies, as the manual says, until there is nothing to do.
type errand struct {
	trial
	exemptions []exemption
	cached     bool // live comes from a cache that strips managedFields
	guess      bool

	dropsFamilies bool // see [rechosen]

	body    object   // what Steady last said to send
	sent    object   // the body that was written
	written mentions // what the report of the write has named
}

// run carries out each remedy on the server, and returns them.
func (e *errand) run() (remedies []diff.Remedy) {
	const most = 4 // such as Reread, Wait, Write and None
	before := e.live
	e.dropsFamilies = e.dropsHeadlessFamilies()
	for len(remedies) < most {
		e.decide(e.apply)
		remedy := e.report.Remedy()
		wrote := slices.Contains(remedies, diff.RemedyWrite) || slices.Contains(remedies, diff.RemedyUpdate)
		e.expect(!wrote || remedy == diff.RemedyNone, "after %v the remedy is %v", remedies, remedy)
		if remedies = append(remedies, remedy); remedy == diff.RemedyNone {
			e.checkRest(before, slices.Contains(remedies, diff.RemedyUpdate))
			return remedies
		}
		if !e.carryOut(remedy) {
			e.delete()
			e.create(e.desired)
			return remedies
		}
		if remedy == diff.RemedyReplace || remedy == diff.RemedyOrphan {
			e.checkReplaced(before)
			return remedies
		}
	}
	e.expect(false, "the loop does not end: %v", remedies)
	return nil
}

func (e *errand) decide(apply bool) {
	rules, live := slices.Clone(e.rules), view(runtime.DeepCopyJSON(e.live))
	for _, exemption := range e.exemptions {
		rules = append(rules, exemption.rule())
	}
	if e.cached {
		live.SetManagedFields(nil)
	}
	w := diff.Writer{Manager: us, Apply: apply, Guess: e.guess}
	var body any
	var err error
	if apply {
		body, e.report, err = diff.ApplyBody(e.holdDesired(e.desired), e.holdLive(live.Object), w, rules...)
	} else {
		body, e.report, err = diff.Merge(e.holdDesired(e.desired), e.holdLive(live.Object), w, rules...)
	}
	require.NoError(e.t, err)
	e.body = e.wire(body)
}

// carryOut reports false where the controller can go no further.
func (e *errand) carryOut(remedy diff.Remedy) bool {
	switch remedy {
	case diff.RemedyWrite:
		return e.write(e.apply)
	case diff.RemedyUpdate:
		e.expect(e.apply, "the remedy of an update is Update")
		e.decide(false)
		e.expect(!e.report.Empty(), "the remedy is Update, but an update would change nothing")
		return e.write(false)
	case diff.RemedyReread:
		e.expect(e.cached || isUntracked(e.live) && !e.guess, "the remedy is Reread, but a read would tell nothing new")
		e.cached, e.guess = false, isUntracked(e.live)
	case diff.RemedyWait:
		e.expect(e.Kind.Kind == "PersistentVolumeClaim" && field(e.live, "status", "phase") != "Bound", "there is nothing to wait for")
		e.expectNoWay()
		require.True(e.t, e.interfere(patched(e.live, object{"status": bound()}), apiserver.Write{Subresource: "status"}))
	case diff.RemedyReplace, diff.RemedyOrphan:
		e.expect((remedy == diff.RemedyOrphan) == (e.Kind.Kind == "StatefulSet"), "the remedy is %v", remedy)
		e.expect(!e.isPrecious() && !e.guess && !e.cached, "the remedy deletes what may not come back")
		e.expectNoWay()
		e.delete()
		e.create(e.desired)
	default:
		mayLose := e.isPrecious() || e.shared || e.guess || len(e.exemptions) > 0 || e.Kind.Kind == "StatefulSet"
		e.expect(remedy == diff.RemedyManual && len(e.report.Notes) > 0, "no note says why the remedy is %v", remedy)
		e.expect(mayLose, "the remedy is Manual, but a replacement would lose nothing")
		e.expectNoWay()
		return false
	}
	return true
}

func bound() object { return object{"phase": "Bound", "capacity": object{"storage": "1Gi"}} }

func (e *errand) isPrecious() bool {
	return e.crd != nil ||
		slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition", "Node"}, e.Kind.Kind)
}

// expectNoWay checks that the server refuses the write, or ignores it.
func (e *errand) expectNoWay() {
	attempt := e.trial
	attempt.after, attempt.refusal = e.Update(e.body, e.writing(true))
	e.expect(attempt.refusal != nil || attempt.isIgnored(), "the server accepts the write, but the remedy is %v", e.report.Remedy())
}

// write sends the body, and checks the law and Restarts.
func (e *errand) write(apply bool) bool {
	stored, err := e.Update(e.body, apiserver.Write{Manager: us, Apply: apply})
	if err != nil {
		e.expect(e.mayBeInvalid(err) || e.isLockedHere(err) && warnsOfRelease(e.report, e.minor), "the server refuses the write: %v", err)
		return false
	}
	e.sent, e.written = e.body, e.checkLaw(stored)
	e.expect(e.report.Restarts() == rolls(e.live, stored), "Restarts is %t", e.report.Restarts())
	e.shared = e.shared || e.apply && !apply // to apply, our own update is another manager's
	e.cached, e.previous = false, e.desired
	e.observe(stored)
	return true
}

// mayBeInvalid holds where desired is valid only without what another manager has set, or what a rule keeps.
// An update must then fail as well.
func (e *errand) mayBeInvalid(refusal error) bool {
	keeps := slices.ContainsFunc(e.exemptions, func(x exemption) bool {
		return x.in(e.live) == nil || !reflect.DeepEqual(x.in(e.live), x.in(e.fresh))
	})
	if !isInvalid(refusal) && !strings.Contains(refusal.Error(), "duplicate entries for key") {
		return false
	}
	update := *e
	update.decide(false)
	_, err := e.Update(update.body, apiserver.Write{Manager: us, DryRun: true})
	return (err != nil || update.report.Empty()) && (keeps || (e.shared || e.guess) && !exclusion.MatchString(refusal.Error()))
}

// checkLaw returns what the report names.
func (e *errand) checkLaw(stored object) mentions {
	named, err := mentionsOf(e.report)
	require.NoError(e.t, err)
	named = append(named, e.moved()...)
	found := slices.DeleteFunc(named.unmentioned("", content(e.asRead(e.live)), content(e.asRead(stored))), func(d difference) bool {
		// A change may call for a default or an allocated value, as a Service of type NodePort does.
		isSent := slices.ContainsFunc(valuesAt(e.body, d.at), func(v any) bool { return reflect.DeepEqual(v, d.to) })
		return d.from == nil && !isSent && !e.report.Empty() || isMirrored(d, e.report)
	})
	e.expect(len(found) == 0, "the write changes what the report does not name: %v", found)
	return named
}

// moved returns the ignored places in those lists whose ignored values move, as a note says.
func (e *errand) moved() (named mentions) {
	anyItem := func(at string) string { return itemSelector.ReplaceAllString(at, "[*]") }
	for _, n := range e.report.Notes {
		for _, x := range e.exemptions {
			if strings.HasPrefix(n.Text, "ignored values move") && !x.initial && strings.HasPrefix(anyItem(string(x.at)), anyItem(n.Path)) {
				named = append(named, mention{steps: stepsOf(x.at)})
			}
		}
	}
	return named
}

// asRead returns the raw JSON, except of a custom resource in a Go type, which respells it.
func (e *errand) asRead(o object) object {
	if e.crd == nil {
		return o
	}
	return e.wire(e.holdLive(o))
}

// isMirrored holds for a field that the server keeps equal to one that the report names.
func isMirrored(d difference, report diff.Report) bool {
	for alias, name := range map[string]string{"serviceAccount": "serviceAccountName", "dataSource": "dataSourceRef", "podCIDR": "podCIDRs"} {
		if parent, _, ok := strings.Cut(string(d.at)+".", "."+alias+"."); ok {
			parent = parent[strings.LastIndexByte(parent, ']')+1:]
			return slices.ContainsFunc(report.Changes, func(c diff.Change) bool { return strings.Contains(c.Path, parent+"."+name) })
		}
	}
	return false
}

// rolls reports whether a controller of Kubernetes replaces pods when from becomes to.
func rolls(from, to object) bool {
	return slices.Contains([]any{"Deployment", "StatefulSet", "DaemonSet"}, to["kind"]) && !haveOneTemplate(from, to) &&
		field(to, "spec", "paused") != true && field(to, "spec", "updateStrategy", "type") != "OnDelete"
}

func haveOneTemplate(a, b object) bool {
	return reflect.DeepEqual(field(a, "spec", "template"), field(b, "spec", "template"))
}

// checkRest checks the object once the remedy is None.
func (e *errand) checkRest(before object, updated bool) {
	e.expect(e.report.Empty() && !e.report.Restarts(), "the remedy is None")
	if e.apply && !e.cached && !e.guess {
		stored, err := e.Update(e.body, e.writing(true))
		if err == nil && !e.collapses(e.body) {
			e.checkLaw(stored)
		}
	}
	for _, x := range e.exemptions {
		was, is := x.in(e.asRead(before)), x.in(e.asRead(e.live))
		isNone := was == nil || x.initial && e.isZero(x.at, was)
		isGone := is == nil || e.written.removes(before, stepsOf(x.at)) // a new item may have the name of a removed one
		e.expect(isNone || isGone || e.isOnlyCompleted(before, x.at, was, is), "%v has changed from %v to %v", x.at, was, is)
		isDue := x.initial && x.in(e.desired) != nil && e.wouldStore(x)
		e.expect(!isDue || len(valuesAt(before, x.at))+len(valuesAt(e.live, x.at)) > 0, "%v is not written", x.at)
	}
	// The dry run of desired says what a plain write should leave. An update may also remove what apply leaves behind.
	if e.refusal != nil || e.collapsed || e.guess || e.cached || updated {
		return
	}
	if e.compare(before, e.after) != different && !e.dropsFamilies {
		e.expect(e.compare(before, e.live) == identical, "a write was made that desired does not call for")
	}
	if len(e.exemptions) == 0 {
		result, then := e.trial, *e.controller
		then.live, result.controller = before, &then
		e.expect(result.leaveAlike(e.wire(e.holdLive(e.live)), e.wire(e.holdLive(e.after))), "the result is not what writing desired leaves")
	}
}

// isZero holds for what a Go type may store for none.
func (e *errand) isZero(at path.Place, v any) bool {
	return reflect.ValueOf(v).IsZero() || v == "0" || reflect.DeepEqual(v, object{}) && e.isAlwaysStored(stepsOf(at))
}

// isAlwaysStored holds where a Go type has a struct, and no pointer to one. The server stores {} there for none.
func (k *served) isAlwaysStored(at []path.Step) bool {
	t := k.root().goType
	for _, step := range at {
		name := ""
		if step.Kind == path.Member {
			name = step.Name[0]
		}
		t = declaredType(indirect(t), name)
	}
	return t != nil && t.Kind() == reflect.Struct
}

// isOnlyCompleted reports whether a value is as it was, but for parts such as a node port, which
// the server has added unasked, or has removed as a note has said.
func (e *errand) isOnlyCompleted(before object, at path.Place, was, is any) bool {
	return !slices.ContainsFunc(mentions(nil).unmentioned(at, was, is), func(d difference) bool {
		isDropped := d.to == nil && e.written.removes(before, stepsOf(d.at))
		return !isDropped && (d.from != nil || len(valuesAt(e.sent, d.at)) > 0)
	})
}

// wouldStore reports whether writing desired leaves a value at the place. An empty list is none, nor is a Go type's empty map.
func (e *errand) wouldStore(x exemption) bool {
	after := e.after
	if e.types != "unstructured" {
		after = e.lessEmptyMaps(after)
	}
	return x.in(after) != nil && !reflect.DeepEqual(x.in(after), []any{})
}

// checkReplaced checks that nothing was lost, and Restarts.
func (e *errand) checkReplaced(old object) {
	restarts := slices.Contains([]string{"Pod", "Deployment", "ReplicaSet", "ReplicationController", "DaemonSet", "Job"}, e.Kind.Kind)
	if e.Kind.Kind == "StatefulSet" {
		restarts = !haveOneTemplate(old, e.live)
	}
	e.expect(e.report.Restarts() == restarts, "Restarts is %t for the replacement of %v", e.report.Restarts(), field(old, "spec", "template"))
	named, err := mentionsOf(e.report)
	require.NoError(e.t, err)
	for _, x := range e.exemptions {
		was := x.in(old)
		e.expect(was == nil || x.in(e.live) != nil || named.removes(old, stepsOf(x.at)), "the replacement has lost %v: %v", x.at, was)
	}
	had, has := e.fieldSet(content(old)).Leaves(), e.fieldSet(content(e.live))
	update := *e // what the write itself would remove is reported, and so is not lost
	update.controller = &controller{served: e.served, style: e.style, t: e.t, live: old}
	update.decide(false)
	had = had.Intersection(e.fieldSet(content(update.body)))
	for _, entry := range view(old).GetManagedFields() {
		if entry.Manager == them && entry.Subresource == "" {
			theirs := fieldpath.NewSet()
			require.NoError(e.t, theirs.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())))
			lost := theirs.Intersection(had).Difference(has).RecursiveDifference(fieldpath.NewSet(fieldpath.MakePathOrDie("metadata")))
			e.expect(lost.Empty(), "the replacement has lost another manager's %v", lost)
		}
	}
	e.decide(e.apply)
	e.expect(e.report.Empty() || e.claimsAdmitted(e.desired), "the new object has drift")
}

func (e *errand) expect(holds bool, format string, args ...any) {
	if !holds {
		body, _ := json.Marshal(e.body)
		e.trial.expect(false, "%s\nremedy: %v; exempt: %v; cached: %t; guess: %t\nbody: %s",
			fmt.Sprintf(format, args...), e.report.Remedy(), e.exemptions, e.cached, e.guess, body)
	}
}
