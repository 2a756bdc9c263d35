package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// Handover returns a JSON Patch that transfers field ownership from the former managers to
// w.Manager, or nil if they own nothing. After the patch, a write removes those fields if desired
// lacks them. The patch changes only managedFields, and fails with a conflict if live is stale.
//
// To move from update to apply under one name, pass that name as a former manager.
//
// Finalizers, owner references, status and fields that were written through a subresource stay
// with the former manager, because many programs share a name such as "manager". In this it differs
// from client-go's csaupgrade, and also in that it takes over Apply entries as well as Update entries.
//
// A manager has only one Apply entry, which is for one API version. Fields that were written in
// another version go to an Update entry of w.Manager, so only an update can remove them. If
// w.Manager has no Apply entry yet, the new one has live's version if a former manager used that,
// and otherwise the version that was written last.
//
// It is an error if w has no Manager, or if there is something to hand over and
// live has no resourceVersion. Live is not modified.
func Handover(live any, w Writer, former ...string) (patch []byte, err error) {
	err = withView(nil, view.Comparing, func(v *view.View) error {
		root := v.Root(value.Of(live))
		switch {
		case v.Failed():
			return v.Err(view.Input{Name: "live", Root: root})
		case root.Kind() != value.Object:
			return fmt.Errorf("live is %v, not an object", root.Kind())
		case w.Manager == "":
			return errors.New("Writer.Manager is empty, so there is nobody to hand fields to")
		}
		entries, err := fieldset.Entries(root.Value)
		if err != nil {
			return fmt.Errorf("live at %w", err)
		}
		// Opening a built-in kind gives it the apiVersion that a typed object lacks.
		entries, moved := handOver(entries, w, former, v.Open(root).Members.Get("apiVersion").Text())
		if moved {
			patch, err = managedFieldsPatch(entries, root.Value.Get("metadata", "resourceVersion").Text())
		}
		return err
	})
	return patch, err
}

// notHandedOver is what a former manager keeps. Status is in its main entry if the kind has no status subresource.
var notHandedOver = fieldset.Set{"f:metadata": {"f:finalizers": {}, "f:ownerReferences": {}}, "f:status": {}}

// handOver returns the entries as they are to be, and whether any field has moved.
func handOver(entries []fieldset.Entry, w Writer, former []string, liveVersion string) (result []fieldset.Entry, moved bool) {
	var taken []fieldset.Entry
	for _, e := range entries {
		ours := e.Manager == w.Manager && (!w.Apply || e.Operation == fieldset.Apply)
		if ours || e.Subresource != "" || !slices.Contains(former, e.Manager) {
			result = append(result, e)
			continue
		}
		kept, given := e, e
		if kept.Fields, given.Fields = e.Fields.Split(notHandedOver); len(given.Fields) > 0 {
			taken = append(taken, given)
		}
		if len(kept.Fields) > 0 {
			result = append(result, kept)
		}
	}
	version := applyVersion(result, taken, w.Manager, liveVersion)
	for _, from := range taken {
		to := from
		if to.Manager, to.Operation = w.Manager, fieldset.Update; w.Apply && to.APIVersion == version {
			to.Operation = fieldset.Apply
		}
		moved = moved || !to.SameWriter(from)
		if i := slices.IndexFunc(result, to.SameWriter); i >= 0 {
			result[i].Fields = result[i].Fields.Union(to.Fields)
		} else {
			result = append(result, to)
		}
	}
	return result, moved
}

// applyVersion returns the API version of a manager's entry for apply. If it has
// none yet, that is live's if any fields are taken in it, and else the one written last.
func applyVersion(entries, taken []fieldset.Entry, manager, liveVersion string) string {
	for _, e := range entries {
		if e.Manager == manager && e.Operation == fieldset.Apply && e.Subresource == "" {
			return e.APIVersion
		}
	}
	var latest fieldset.Entry
	for _, e := range taken {
		if e.APIVersion == liveVersion {
			return liveVersion
		}
		if e.Time >= latest.Time {
			latest = e
		}
	}
	return latest.APIVersion
}

func managedFieldsPatch(entries []fieldset.Entry, resourceVersion string) ([]byte, error) {
	if resourceVersion == "" {
		return nil, errors.New("live has no metadata.resourceVersion, without which the patch could undo another write")
	}
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	return json.Marshal([]operation{
		{"replace", "/metadata/managedFields", entries},
		// A stale version fails as a conflict, which callers retry. A failed "test" is an invalid request.
		{"replace", "/metadata/resourceVersion", resourceVersion},
	})
}
