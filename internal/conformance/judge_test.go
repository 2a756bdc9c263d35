package conformance

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
)

// verdict is what the server makes of a write.
type verdict string

const (
	unchanged   verdict = "unchanged"
	changed     verdict = "changed"
	reordered   verdict = "only order or spelling" // of the kind that means nothing
	ignored     verdict = "accepted, but ignored"
	rechosen    verdict = "chosen anew, and the same in this cluster"
	immutable   verdict = "refused: immutable"
	lockedHere  verdict = "refused: immutable, but not in a later release"
	lockedOrder verdict = "refused: immutable order"
	unmigrated  verdict = "refused: a stored version would go"
	leftover    verdict = "refused: an unowned field is in the way"
	clash       verdict = "refused: invalid beside another manager's fields"
)

// trial is one case: what a controller wants, and what Steady and the server say about writing it.
type trial struct {
	*controller
	desired, fresh object

	report    diff.Report
	merged    object
	after     object // the server's dry run
	refusal   error  // or why there is none
	collapsed bool   // see [controller.collapses]
	reordered bool   // the server refuses desired's order, so the dry run has live's
}

// judge checks Steady against the server, then brings the object in line with desired.
// Fresh is what creating desired would give.
func (c *controller) judge(desired, fresh object) (verdict, diff.Report) {
	tr := trial{controller: c, desired: desired, fresh: fresh}
	merged, report := c.merge(desired)
	tr.merged, tr.report = merged, report
	require.Equal(c.t, report.Changes, tr.drift(c.live, c.writer(c.live, c.previous)).Changes, "Drift and Merge differ")

	tr.dryRun()
	tr.collapsed = c.apply && c.collapses(desired)
	v := tr.verdict()
	tr.checkReport(v)
	if c.untouched && !c.shared && cmp.Equal(desired, c.previous) {
		tr.expectCreatedAtRest()
	}
	tr.checkWithoutOwners()
	tr.converge(v)
	return v, report
}

func (c *controller) merge(desired object) (object, diff.Report) {
	merged, report, err := diff.Merge(c.holdDesired(desired), c.holdLive(c.live), c.writer(c.live, c.previous), c.rules...)
	require.NoError(c.t, err)
	return c.wire(merged), report
}

// writer gives Previous only where nothing else tells our fields from others'.
func (c *controller) writer(live, previous object) diff.Writer {
	w := diff.Writer{Manager: us, Apply: c.apply}
	if isUntracked(live) {
		w.Previous = c.holdDesired(previous)
	}
	return w
}

func (tr *trial) drift(live object, w diff.Writer) diff.Report {
	report, err := diff.Drift(tr.holdDesired(tr.desired), tr.holdLive(live), w, tr.rules...)
	require.NoError(tr.t, err)
	return report
}

// dryRun asks the server what writing desired would store. If it refuses, it is asked again in live's order, and then in its own words.
func (tr *trial) dryRun() {
	if tr.after, tr.refusal = tr.try(tr.desired); tr.refusal == nil {
		return
	}
	ordered := tr.root().inOrderOf(tr.desired, tr.fresh, tr.live).(object)
	if isImmutable(tr.refusal) && !cmp.Equal(ordered, tr.desired) {
		if after, err := tr.try(ordered); err == nil {
			tr.after, tr.refusal, tr.reordered = after, nil, true
			return
		}
	}
	restated := tr.restated(tr.desired, tr.fresh, tr.refusal)
	if !cmp.Equal(restated, tr.desired) {
		if after, err := tr.try(restated); err == nil || isImmutable(err) != isImmutable(tr.refusal) {
			tr.after, tr.refusal = after, err
		}
	}
}

func isImmutable(refusal error) bool {
	return refusal != nil && immutability.MatchString(refusal.Error())
}

func (tr *trial) verdict() verdict {
	switch {
	case tr.reordered:
		return lockedOrder
	case tr.refusal == nil && tr.isIgnored():
		return ignored
	case tr.refusal == nil && tr.dropsHeadlessFamilies() && tr.compare(tr.live, tr.after) != different:
		return rechosen
	case tr.refusal == nil:
		return [...]verdict{identical: unchanged, respelled: reordered, different: changed}[tr.compare(tr.live, tr.after)]
	case strings.Contains(tr.refusal.Error(), "status.storedVersions["):
		return unmigrated
	case tr.isLockedHere(tr.refusal):
		return lockedHere
	case isImmutable(tr.refusal):
		return immutable
	}
	tr.expect(isInvalid(tr.refusal), "the dry run failed")
	if tr.shared {
		return clash
	}
	return leftover
}

// isInvalid knows the one invalid object that the server answers with an internal error.
func isInvalid(err error) bool {
	return apierrors.IsInvalid(err) || err != nil && strings.HasPrefix(err.Error(), "duplicate nodePort")
}

// isIgnored knows the few edits that the server accepts without making them. They do need a new object.
func (tr *trial) isIgnored() bool {
	switch tr.Kind.Kind {
	case "CertificateSigningRequest":
		spec := func(o object) object { return object{"spec": o["spec"]} }
		return tr.compare(spec(tr.fresh), spec(tr.after)) == different
	case "Pod": // since 1.37, a write without the pod's own resources leaves them
		return field(tr.fresh, "spec", "resources") == nil && field(tr.after, "spec", "resources") != nil && tr.dropsPodResources()
	case "Service":
		_, theirs := tr.owners()
		return !theirs.Has(fieldpath.MakePathOrDie("spec", "clusterIP")) &&
			field(tr.after, "spec", "clusterIP") == "None" && field(tr.fresh, "spec", "clusterIP") != "None"
	}
	return false
}

// dropsHeadlessFamilies holds where the cluster's own order of IP families decides, which no object shows.
func (tr *trial) dropsHeadlessFamilies() bool {
	mine, theirs := tr.owners()
	families := fieldpath.MakePathOrDie("spec", "ipFamilies")
	stated := func(o object) bool { list, _ := field(o, "spec", "ipFamilies").([]any); return len(list) > 0 }
	return field(tr.live, "spec", "clusterIP") == "None" && mine.Has(families) && !theirs.Has(families) && !stated(tr.desired)
}

func (tr *trial) checkReport(v verdict) {
	drifts, locked := !tr.report.Empty(), tr.report.Immutable()
	switch v {
	case unchanged:
		tr.expect(!drifts || tr.collapsed, "Drift reports a change that the server would not make")
	case changed, rechosen:
		tr.expect(drifts || tr.collapsed || v == changed && !tr.shows(tr.after), "Drift hides a change")
		tr.expect(!locked || tr.collapsed, "the server accepts a change that Drift calls immutable")
	case reordered:
		tr.expect(!drifts || tr.collapsed, "Drift reports an order or a spelling that means nothing")
		tr.expect(!locked, "the server accepts an order that Drift calls immutable")
	case ignored:
		tr.expect(locked, "Drift does not call immutable what the server ignores")
	case immutable:
		tr.expect(locked, "the server refuses a change that Drift does not call immutable")
	case lockedHere:
		tr.expect(drifts && warnsOfRelease(tr.report, tr.minor), "no note says that this release refuses the change")
	case lockedOrder:
		tr.expect(!locked, "Drift calls immutable what the server accepts in live's order")
		tr.expect(drifts == tr.shows(tr.after) || tr.collapsed, "Drift and the server differ on what changes besides the order")
		tr.expect(!tr.apply || !drifts || warnsOfRefusal(tr.report), "no note says why the server refuses the order")
	case unmigrated:
		tr.expect(drifts && warnsOfRefusal(tr.report), "no note says why the server refuses the write")
	case leftover:
		tr.expect(drifts || tr.collapsed, "Drift hides a change that the server refuses")
		tr.expect(locked || tr.collapsed || warnsOfRefusal(tr.report), "no note says why the server refuses the write")
	case clash:
		tr.expect(drifts || tr.collapsed, "Drift hides a change that the server refuses")
	}
}

// shows reports whether the controller can tell stored from live. To the Go type of a custom resource, a zero or an empty map may be nothing.
func (c *controller) shows(stored object) bool {
	if c.types == "unstructured" {
		return c.compare(c.live, stored) == different
	}
	held := func(o object) object { return c.lessEmptyMaps(c.wire(c.holdLive(o))) }
	return c.compare(held(c.live), held(stored)) == different
}

func (c *controller) lessEmptyMaps(o object) object {
	o = runtime.DeepCopyJSON(o)
	if spec, ok := o["spec"].(object); ok && c.crd != nil {
		maps.DeleteFunc(spec, func(name string, v any) bool {
			return c.root().member("spec").member(name).goType.Kind() == reflect.Map && isNothing(v)
		})
	}
	return o
}

// warnsOfRefusal passes over other notes, such as one on another manager's addition.
func warnsOfRefusal(report diff.Report) bool {
	return slices.ContainsFunc(report.Notes, func(n diff.Note) bool {
		return strings.Contains(n.Text, "the server refuses") || strings.Contains(n.Text, "the server may refuse")
	})
}

// checkWithoutOwners asks again as a controller whose cache strips managedFields.
func (tr *trial) checkWithoutOwners() {
	if tr.shared {
		return // nothing then tells the two writers apart
	}
	bare, w := view(runtime.DeepCopyJSON(tr.live)), diff.Writer{Manager: us, Apply: tr.apply}
	bare.SetManagedFields(nil)
	if tr.untouched && cmp.Equal(tr.desired, tr.previous) {
		report := tr.drift(bare.Object, w)
		tr.expect(report.Empty() == tr.report.Empty(), "without managedFields or Previous, Drift says:\n%v", report)
	}
	w.Previous = tr.holdDesired(tr.previous)
	for _, live := range []object{bare.Object, tr.live} {
		report := tr.drift(live, w)
		same := report.Empty() == tr.report.Empty() && report.Immutable() == tr.report.Immutable()
		more := !report.Empty() && (report.Immutable() || !tr.report.Immutable())
		tr.expect(same || more && !tr.apply && tr.dropsUnrecorded(tr.desired),
			"with Previous and %d managedFields, Drift says:\n%v", len(view(live).GetManagedFields()), report)
	}
}

// converge does what a controller would, and checks that Merge's result is accepted and that the drift is then gone.
func (tr *trial) converge(v verdict) {
	if v == immutable || v == lockedHere || v == unmigrated || tr.report.Immutable() {
		tr.recreate()
		return
	}
	if tr.report.Empty() {
		return
	}
	updated, err := tr.Update(tr.merged, apiserver.Write{Manager: us, DryRun: true})
	if v == clash && isInvalid(err) && !exclusion.MatchString(err.Error()) {
		tr.t.Log("no valid merge:", err)
		tr.recreate()
		return
	}
	tr.expect(err == nil, "the server refuses Merge's result: %v", err)
	if tr.refusal == nil && !tr.collapsed {
		tr.expect(tr.leaveAlike(updated, tr.asHeld(tr.after)),
			"Merge's result is not what the write leaves:\n%s", cmp.Diff(content(tr.after), content(updated)))
	}
	if report := tr.drift(updated, tr.writer(updated, tr.desired)); tr.apply && tr.refusal == nil && !report.Empty() {
		tr.confirmOldClaim(report)
		return
	}
	tr.expectAtRest(updated, "after updating with Merge's result")

	if tr.apply {
		updated, err = tr.Update(tr.body(tr.desired), tr.writing(false))
	}
	if err == nil && tr.collapsed { // the controller's next pass
		tr.observe(updated)
		tr.merged, tr.report = tr.merge(tr.desired)
		updated, err = tr.Update(tr.body(tr.desired), tr.writing(false))
	}
	if !tr.apply || err != nil {
		tr.expect(!tr.apply || tr.collapsed || warnsOfRefusal(tr.report), "no note says why apply fails: %v", err)
		updated, err = tr.Update(tr.merged, apiserver.Write{Manager: us})
		tr.expect(err == nil, "updating: %v", err)
		tr.shared = tr.shared || tr.apply // to apply, our own update is another manager's
	}
	tr.expectAtRest(updated, "after the write")
	tr.previous, tr.untouched = tr.desired, false
	tr.observe(updated)
}

// asHeld returns what an update stores of an applied custom resource once it has been in a Go type, which drops a null.
func (tr *trial) asHeld(applied object) object {
	if tr.crd == nil || !tr.apply || tr.readsJSON() {
		return applied
	}
	stored, err := tr.Update(tr.wire(tr.holdLive(applied)), apiserver.Write{Manager: us, DryRun: true})
	tr.expect(err == nil, "the server refuses what apply leaves, once it has been in a Go type: %v", err)
	return stored
}

// confirmOldClaim has the server confirm drift that outlasts a correct update. An update does not
// end an earlier apply's claim on a value that comes back as a default, so the next apply removes it.
func (tr *trial) confirmOldClaim(report diff.Report) {
	updated, err := tr.Update(tr.merged, apiserver.Write{Manager: us})
	tr.expect(err == nil, "updating: %v", err)
	tr.observe(updated)
	applied, err := tr.Update(tr.body(tr.desired), tr.writing(true))
	tr.expect(err == nil && tr.compare(tr.live, applied) == different, "after updating with Merge's result, Drift says:\n%v", report)
	tr.recreate()
}

// leaveAlike reports whether two writes have the same result. They may differ in a custom resource's
// map that has lost its last entry, and in where another manager's item stands among ours.
func (tr *trial) leaveAlike(a, b object) bool {
	root := tr.root()
	root.anyOrder = tr.shared
	essence := func(o object) object { return content(tr.lessEmptyMaps(tr.lessChosenPorts(o))) }
	return root.same(essence(a), essence(b))
}

// lessChosenPorts removes the node ports that desired leaves to the server, and that Merge keeps where the
// server may choose anew: those of a port that gets another name. Of any other new one it keeps only that it
// is new, since a dry run makes the number up, and so it does of a new address.
func (tr *trial) lessChosenPorts(o object) object {
	o = runtime.DeepCopyJSON(o)
	ports := func(o object) []any { list, _ := field(o, "spec", "ports").([]any); return list }
	alike := func(in, port object, members ...string) object {
		for _, other := range ports(in) {
			if !slices.ContainsFunc(members, func(name string) bool { return other.(object)[name] != port[name] }) {
				return other.(object)
			}
		}
		return nil
	}
	for _, item := range ports(o) {
		port := item.(object)
		switch was := alike(tr.live, port, "name", "port", "protocol"); {
		case alike(tr.desired, port, "name", "nodePort") != nil:
		case was == nil:
			delete(port, "nodePort")
		case port["nodePort"] != nil && port["nodePort"] != was["nodePort"]:
			port["nodePort"] = int64(-1)
		}
	}
	addresses, _ := field(o, "spec", "clusterIPs").([]any)
	for i, address := range addresses {
		if !strings.Contains(fmt.Sprint(tr.live["spec"], tr.desired["spec"]), address.(string)) {
			addresses[i], o["spec"].(object)["clusterIP"] = "new", "see clusterIPs"
		}
	}
	const health = "healthCheckNodePort"
	stated, _ := field(tr.desired, "spec", health).(int64)
	if port := field(o, "spec", health); port != nil && port != field(tr.live, "spec", health) && stated == 0 {
		o["spec"].(object)[health] = int64(-1)
	}
	return o
}

func (tr *trial) recreate() {
	tr.delete()
	tr.create(tr.desired)
	tr.expectCreatedAtRest()
}

// expectCreatedAtRest passes over an object that claims a field which admission changes on creation only.
// Writing it again is then a change to the server too, and is judged as one.
func (tr *trial) expectCreatedAtRest() {
	if !tr.claimsAdmitted(tr.desired) {
		tr.expectAtRest(tr.live, "after creating it")
	}
}

func (c *controller) claimsAdmitted(desired object) bool {
	spec, _ := c.wire(c.holdDesired(desired))["spec"].(object)
	return slices.ContainsFunc(admitted[c.Kind.Kind], func(name string) bool {
		v, claimed := spec[name]
		return claimed && !cmp.Equal(v, field(c.live, "spec", name))
	})
}

func (tr *trial) expectAtRest(live object, when string) {
	report := tr.drift(live, tr.writer(live, tr.desired))
	tr.expect(report.Empty(), "%s, Drift says:\n%v", when, report)
}

// expect ends the test with all that is needed to understand a disagreement.
func (tr *trial) expect(holds bool, format string, args ...any) {
	if holds {
		return
	}
	server := fmt.Sprint(tr.refusal)
	if tr.refusal == nil {
		server = cmp.Diff(content(tr.live), content(tr.after))
	}
	desired, _ := json.Marshal(tr.wire(tr.holdDesired(tr.desired)))
	live, _ := json.Marshal(tr.live)
	tr.t.Fatalf("%s, %s: %s\nDrift: %v\nserver: %s\ndesired: %s\nlive: %s",
		tr.verb(), tr.types, fmt.Sprintf(format, args...), tr.report, server, desired, live)
}
