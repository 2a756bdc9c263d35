package conformance

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// Nothing in this file uses the library.

// dryRun returns what the server would store if the controller wrote desired.
func (c *controller) dryRun(desired, fresh object) (object, error) {
	stored, err := c.try(desired)
	if err != nil {
		if completed := c.completed(desired, fresh); !reflect.DeepEqual(completed, desired) {
			return c.Update(c.body(completed), c.writing(true))
		}
	}
	return stored, err
}

// try makes a dry run of desired as it stands.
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

// completed returns desired with what the server adds on creation and then refuses to do without:
// a pod's matchLabelKeys in its selectors, a Job's generated labels, the stored spelling of an empty value,
// and a Service's second address family or its policy on families.
func (c *controller) completed(desired, fresh object) object {
	desired = runtime.DeepCopyJSON(desired)
	spec, _ := desired["spec"].(object)
	switch c.Kind.Kind {
	case "Pod":
		for _, name := range []string{"affinity", "topologySpreadConstraints"} {
			if made := field(fresh, "spec", name); strings.Contains(fmt.Sprint(made), "atchLabelKeys") {
				spec[name] = withLabelKeys(spec[name], runtime.DeepCopyJSONValue(made), field(c.live, "spec", name))
			}
		}
	case "Secret", "ConfigMap", "StorageClass":
		for _, name := range []string{"data", "binaryData", "parameters"} {
			entries, _ := desired[name].(object)
			if len(entries) == 0 && c.live[name] == nil {
				delete(desired, name)
			}
			for key, v := range entries {
				if v == nil {
					entries[key] = ""
				}
			}
		}
	case "PersistentVolumeClaim":
		stored, _ := field(c.live, "spec", "dataSource").(object)
		isCore := func(source object) bool {
			return source != nil && (source["apiGroup"] == nil || source["apiGroup"] == "")
		}
		if source, _ := spec["dataSource"].(object); isCore(source) && isCore(stored) {
			spec["dataSource"] = patched(source, object{"apiGroup": stored["apiGroup"]})
		}
	case "Widget":
		if sealed, ok := spec["sealed"].(object); ok { // to its rule, [] is not absent
			maps.DeleteFunc(sealed, func(name string, v any) bool {
				return reflect.DeepEqual(v, []any{}) && field(c.live, "spec", "sealed", name) == nil
			})
		}
	case "Job":
		const uid = "batch.kubernetes.io/controller-uid"
		made := field(c.live, "spec", "selector", "matchLabels", uid)
		if selector, _ := spec["selector"].(object); made != nil && spec["manualSelector"] != true {
			spec["selector"] = patched(object{"matchLabels": object{uid: made}}, patched(nil, selector))
			stored, _ := field(c.live, "spec", "template", "metadata", "labels").(object)
			labels := maps.Clone(stored)
			maps.DeleteFunc(labels, func(key string, _ any) bool { return !isGeneratedLabel(key) })
			spec["template"] = patched(spec["template"].(object), object{"metadata": object{"labels": labels}})
		}
	case "Service":
		for _, name := range []string{"ipFamilies", "clusterIPs"} {
			want, _ := spec[name].([]any)
			have, _ := field(c.live, "spec", name).([]any)
			switch made, _ := field(fresh, "spec", name).([]any); {
			case len(want) == 1 && len(have) == 2 && want[0] == have[0]:
				spec[name], spec["ipFamilyPolicy"] = have[:len(made)], field(fresh, "spec", "ipFamilyPolicy")
			case len(want) == 1 && len(have) == 2 && len(made) == 2 && spec["clusterIP"] == "None":
				spec[name] = made
			case len(want) == 2 && len(have) == 1:
				spec["ipFamilyPolicy"] = field(fresh, "spec", "ipFamilyPolicy")
			}
		}
	}
	return desired
}

// withLabelKeys returns fresh, but with each selector that desired has copied from live, and that so is complete.
func withLabelKeys(desired, fresh, live any) any {
	switch fresh := fresh.(type) {
	case object:
		want, _ := desired.(object)
		have, _ := live.(object)
		for name, member := range fresh {
			if fresh[name] = withLabelKeys(want[name], member, have[name]); name == "labelSelector" && reflect.DeepEqual(want, have) {
				fresh[name] = want[name]
			}
		}
	case []any:
		want, _ := desired.([]any)
		have, _ := live.([]any)
		for i := range min(len(fresh), len(want), len(have)) {
			fresh[i] = withLabelKeys(want[i], fresh[i], have[i])
		}
	}
	return fresh
}

// body returns what to send in order to write desired.
func (c *controller) body(desired object) object {
	body := c.wire(c.holdDesired(desired))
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
		return c.claims(c.previous), theirs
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

// likeness says how two stored objects differ.
type likeness int

const (
	identical likeness = iota
	respelled          // in the order of lists, or the spelling of equal values
	different
)

func (c *controller) compare(a, b object) likeness {
	if a, b = content(a), content(b); reflect.DeepEqual(a, b) {
		return identical
	}
	x, y := c.New(), c.New()
	convert(c.t, sortLists(a), x)
	convert(c.t, sortLists(b), y)
	if equality.Semantic.DeepEqual(x, y) {
		return respelled
	}
	return different
}

// content returns a copy of o without its status, and without the server's record of writes.
func content(o object) object {
	u := view(runtime.DeepCopyJSON(o))
	delete(u.Object, "status")
	u.SetManagedFields(nil)
	u.SetResourceVersion("")
	u.SetGeneration(0)
	u.SetUID("")
	u.SetCreationTimestamp(metav1.Time{})
	unstructured.RemoveNestedField(u.Object, "metadata", "annotations", "deprecated.daemonset.template.generation")
	return u.Object
}

func sortLists(v any) any {
	switch v := v.(type) {
	case object:
		for name, member := range v {
			if reflect.DeepEqual(sortLists(member), []any{}) {
				delete(v, name) // it means nothing to the comparison, so it must not decide the order
			}
		}
	case []any:
		for _, item := range v {
			sortLists(item)
		}
		slices.SortFunc(v, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return v
}

// immutability matches the ways in which the server says that only a new object could be like that.
var immutability = regexp.MustCompile(`immutable|may not change|updates to .* are forbidden|pod updates may not|` +
	`may not be (changed|updated|modified)|can ?not be (changed|updated|modified)|can ?not change|` +
	`update (from non-nil value )?to (nil|empty string) is forbidden|` +
	`previous value|must not update from|only (deletion|additions?) |no additions/deletions`)

// exclusion matches the refusal of a field that cannot stand beside another, which Merge must avoid whoever set it.
var exclusion = regexp.MustCompile(`one of|cannot (be both|both be)|simultaneously|mutually exclusive|may not specify more than|` +
	`may only be used when|may not be true if|local APIServices may not|parameters\.scope. is set to`)
