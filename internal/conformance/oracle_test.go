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
)

// Nothing in this file uses Steady.

// dryRun returns what the server would store if the controller wrote desired.
func (c *controller) dryRun(desired, fresh object) (object, error) {
	stored, err := c.Update(c.body(desired), c.writing(true))
	if err != nil {
		if completed := c.completed(desired, fresh); !reflect.DeepEqual(completed, desired) {
			return c.Update(c.body(completed), c.writing(true))
		}
	}
	return stored, err
}

// completed returns desired with what the server adds on creation and then refuses to do without:
// a pod's matchLabelKeys in its selectors, and a Service's second address family or single stack.
func (c *controller) completed(desired, fresh object) object {
	desired = runtime.DeepCopyJSON(desired)
	spec, _ := desired["spec"].(object)
	switch c.Kind.Kind {
	case "Pod":
		for _, name := range []string{"affinity", "topologySpreadConstraints"} {
			if made := field(fresh, "spec", name); strings.Contains(fmt.Sprint(made), "atchLabelKeys") {
				spec[name] = made
			}
		}
	case "Service":
		for _, name := range []string{"ipFamilies", "clusterIPs"} {
			want, _ := spec[name].([]any)
			have, _ := field(c.live, "spec", name).([]any)
			if made, _ := field(fresh, "spec", name).([]any); len(want) == 1 && len(have) == 2 && want[0] == have[0] {
				spec[name], spec["ipFamilyPolicy"] = have[:len(made)], field(fresh, "spec", "ipFamilyPolicy")
			}
		}
	}
	return desired
}

// body returns what to send in order to write desired.
func (c *controller) body(desired object) object {
	body := c.wire(c.holdDesired(desired))
	if c.apply {
		return body
	}
	_, whole := c.overlay(c.model.WithoutNulls(body))
	if c.Kind.Kind == "Job" && !slices.ContainsFunc(slices.Collect(maps.Keys(view(whole).GetLabels())), isOwnLabel) {
		view(whole).SetLabels(nil) // they came with the default, which copies the template's
	}
	return whole
}

func isOwnLabel(key string) bool {
	return !strings.HasSuffix(key, "controller-uid") && !strings.HasSuffix(key, "job-name")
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
	have, err := c.Types.ObjectToTyped(view(c.live), typed.AllowDuplicates)
	require.NoError(c.t, err)
	all, err := have.ToFieldSet()
	require.NoError(c.t, err)

	const version = "only"
	mine, theirs := fieldpath.NewSet(), fieldpath.NewSet()
	for _, entry := range view(c.live).GetManagedFields() {
		set := fieldpath.NewSet()
		require.NoError(c.t, set.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())))
		if entry.Manager == us && (!c.apply || entry.Operation == metav1.ManagedFieldsOperationApply) {
			mine = mine.Union(set)
		} else {
			theirs = theirs.Union(set)
		}
	}
	if !c.apply { // an update carries along what admission or allocation has added, which is nobody's
		theirs = theirs.Union(all.Leaves().Difference(mine))
	}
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
		for _, member := range v {
			sortLists(member)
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
	`may not be (changed|updated|modified)|cannot be (changed|updated|modified)|can ?not change`)
