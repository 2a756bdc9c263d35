package conformance

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// Nothing in this file uses the library.

// try returns what the server would store if the controller wrote desired as it stands.
func (c *controller) try(desired object) (object, error) {
	if !c.apply { // it need not collapse what another manager claims, unless that is invalid when empty
		stored, err := c.Update(refill(c.body(desired), c.live).(object), c.writing(true))
		if err == nil {
			return c.settled(desired, stored), nil
		}
		if c.crd != nil && immutability.MatchString(err.Error()) {
			return nil, err
		}
	}
	stored, err := c.Update(c.body(desired), c.writing(true))
	if err == nil && !c.apply {
		return c.settled(desired, stored), nil
	}
	if err != nil && c.apply && strings.Contains(err.Error(), `in body must be of type object: "null"`) {
		// The flaw of [controller.collapses] makes a custom resource invalid. An update shows what was meant.
		_, whole := c.overlay(c.body(desired))
		return c.Update(refill(whole, c.live).(object), apiserver.Write{Manager: us, DryRun: true})
	}
	return stored, err
}

// settled returns what the next update would make of stored, if this one has ended another manager's
// claim on a value by emptying it. What stayed only for that claim need not wait for a second pass.
func (c *controller) settled(desired, stored object) object {
	next := *c
	next.live = stored
	_, before := c.owners()
	_, after := next.owners()
	if before.Difference(after).Difference(c.claims(desired)).Empty() {
		return stored
	}
	if again, err := c.Update(refill(next.body(desired), stored).(object), c.writing(true)); err == nil {
		return again
	}
	return stored
}

// refill turns the nulls of merged into empty objects, where live has an object.
func refill(merged, live any) any {
	switch have := live.(type) {
	case object:
		members, _ := merged.(object)
		if merged == nil {
			return object{}
		}
		for name, member := range members {
			members[name] = refill(member, have[name])
		}
	case []any:
		items, _ := merged.([]any)
		for i := range min(len(items), len(have)) {
			refill(items[i], have[i])
		}
	}
	return merged
}

// body returns what to send in order to write desired.
func (c *controller) body(desired object) object {
	body := c.wire(c.holdDesired(desired))
	keepTaintTimes(body, c.live)
	if c.apply {
		return body
	}
	_, whole := c.overlay(c.stated(body))
	if c.Kind.Kind == "Job" {
		defaultJobLabels(whole, view(c.live).GetLabels())
	}
	return whole
}

// stated returns a copy of o without what says nothing in an update. The merge
// library would take an empty protocol for another key than its default.
func (c *controller) stated(o object) object {
	o = c.model.WithoutNulls(o)
	dropEmptyProtocols(o)
	return o
}

func dropEmptyProtocols(v any) {
	switch v := v.(type) {
	case object:
		if v["protocol"] == "" {
			delete(v, "protocol")
		}
		for _, member := range v {
			dropEmptyProtocols(member)
		}
	case []any:
		for _, item := range v {
			dropEmptyProtocols(item)
		}
	}
}

// defaultJobLabels gives its copies of the template's labels back to a Job that has only generated ones.
// Those came with that default, and must not now prevent it.
func defaultJobLabels(job object, live map[string]string) {
	labels, _ := field(job, "metadata", "labels").(object)
	template, _ := field(job, "spec", "template", "metadata", "labels").(object)
	for key, v := range labels {
		if !isGeneratedLabel(key) || v != template[key] {
			return
		}
	}
	for key, v := range template {
		if copied, ok := live[key]; ok && copied == v && len(labels) > 0 {
			labels[key] = v
		}
	}
}

func isGeneratedLabel(key string) bool {
	return strings.HasSuffix(key, "controller-uid") || strings.HasSuffix(key, "job-name")
}

// collapses reports whether applying desired meets a flaw of server-side apply: an
// object that loses all its members goes too, although desired has it. A second apply restores it.
func (c *controller) collapses(desired object) bool {
	applied, whole := c.overlay(c.body(desired))
	return !reflect.DeepEqual(applied, whole)
}

// overlay returns live, less what only we own, with desired on top: as apply leaves it,
// and with nothing collapsed. Kubernetes' own merge library makes both, from the server's schema.
func (c *controller) overlay(desired object) (applied, whole object) {
	delete(desired, "status")
	want, err := c.Types.ObjectToTyped(view(desired))
	require.NoError(c.t, err)
	live := runtime.DeepCopyJSON(c.live)
	mine, theirs := c.owners()
	if !c.apply {
		// An update carries along what admission or allocation has added, which is nobody's.
		theirs = theirs.Union(c.fieldSet(live).Leaves().Difference(mine))
		mine.Difference(theirs).Iterate(func(path fieldpath.Path) { dropEmptyList(live, path) })
	}
	have, err := c.Types.ObjectToTyped(view(live), typed.AllowDuplicates)
	require.NoError(c.t, err)

	const version = "only"
	owners := fieldpath.ManagedFields{
		us:   fieldpath.NewVersionedSet(mine, version, true),
		them: fieldpath.NewVersionedSet(theirs, version, false),
	}
	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	merged, _, err := updater.Apply(have, want, version, owners, us, true)
	require.NoError(c.t, err)
	restored, err := merged.Merge(want)
	require.NoError(c.t, err)
	return c.wire(merged.AsValue().Unstructured()), c.wire(restored.AsValue().Unstructured())
}

// owners reads live's managedFields. Where the server keeps none, ours is what we wrote last.
func (c *controller) owners() (mine, theirs *fieldpath.Set) {
	mine, theirs = fieldpath.NewSet(), fieldpath.NewSet()
	if isUntracked(c.live) && !c.apply {
		return c.claims(c.withBothCIDRs(c.previous)), theirs
	}
	for _, entry := range view(c.live).GetManagedFields() {
		set := fieldpath.NewSet()
		require.NoError(c.t, set.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())))
		if entry.Manager == us && (!c.apply || entry.Operation == metav1.ManagedFieldsOperationApply) {
			mine = mine.Union(set)
		} else {
			theirs = theirs.Union(set)
		}
	}
	return mine, theirs
}

// withBothCIDRs gives a Node that states one of two mirrored fields the other too. Managed fields would record both.
func (c *controller) withBothCIDRs(o object) object {
	one, _ := field(o, "spec", "podCIDR").(string)
	all, _ := field(o, "spec", "podCIDRs").([]any)
	if one == "" && len(all) == 0 {
		return o
	}
	return patched(o, object{"spec": object{"podCIDR": field(c.live, "spec", "podCIDR"), "podCIDRs": field(c.live, "spec", "podCIDRs")}})
}

// isUntracked holds for an object that once had nothing but a name: no update gives it managedFields.
func isUntracked(o object) bool { return len(view(o).GetManagedFields()) == 0 }

func (c *controller) claims(desired object) *fieldpath.Set {
	return c.fieldSet(content(c.stated(c.wire(c.holdDesired(desired)))))
}

// dropsUnrecorded reports whether desired drops a field that we wrote last, but that
// managedFields do not give us, since live had that value already.
func (c *controller) dropsUnrecorded(desired object) bool {
	mine, _ := c.owners()
	dropped := c.claims(c.previous).Leaves().Difference(c.claims(desired))
	return !dropped.Difference(mine).Intersection(c.fieldSet(c.live)).Empty()
}

func (c *controller) fieldSet(o object) *fieldpath.Set {
	parsed, err := c.Types.ObjectToTyped(view(o), typed.AllowDuplicates)
	require.NoError(c.t, err)
	set, err := parsed.ToFieldSet()
	require.NoError(c.t, err)
	return set
}

// dropEmptyList removes an empty list at path. The merge library cannot see one, but an update can leave it out.
func dropEmptyList(v any, path fieldpath.Path) {
	switch v := v.(type) {
	case object:
		if name := path[0].FieldName; name != nil && len(path) > 1 {
			dropEmptyList(v[*name], path[1:])
		} else if name != nil && reflect.DeepEqual(v[*name], []any{}) {
			delete(v, *name)
		}
	case []any:
		for _, item := range v {
			members, _ := item.(object)
			differs := func(key value.Field) bool {
				return !value.Equals(key.Value, value.NewValueInterface(members[key.Name]))
			}
			if keys := path[0].Key; keys != nil && len(path) > 1 && !slices.ContainsFunc(*keys, differs) {
				dropEmptyList(item, path[1:])
			}
		}
	}
}

type oneVersion struct{}

func (oneVersion) Convert(v *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return v, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }

// immutability matches the ways in which the server says that only a new object could be like that.
var immutability = regexp.MustCompile(`immutable|may not change|updates to .* are forbidden|pod updates may not|` +
	`may not be (changed|updated|modified)|can ?not be (changed|updated|modified)|can ?not change|` +
	`update (from non-nil value )?to (nil|empty string) is forbidden|` +
	`previous value|must not update from|only (deletion|additions?) |no additions/deletions`)

// exclusion matches the refusal of a field that cannot stand beside another, which Merge must avoid whoever set it.
var exclusion = regexp.MustCompile(`one of|cannot (be both|both be)|simultaneously|mutually exclusive|may not specify more than|` +
	`may only be used when|may not be true if|local APIServices may not|parameters\.scope. is set to`)
