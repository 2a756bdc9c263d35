package conformance

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/steady/steady/diff"
)

// This file holds what the judge knows of the differences between releases.

// unlockedIn has the release since which a kind lets more of its fields change.
var unlockedIn = map[string]uint{"CSINode": 35, "Job": 36}

// isLockedHere holds where this server refuses as immutable a write that Steady advises for a later one.
// The same cases on the later release show whether that does accept it.
func (tr *trial) isLockedHere(refusal error) bool {
	return tr.minor < unlockedIn[tr.Kind.Kind] && isImmutable(refusal) && !tr.report.Immutable()
}

// warnsOfRelease reports whether a note says that a change is immutable in this release.
func warnsOfRelease(report diff.Report, minor uint) bool {
	return slices.ContainsFunc(report.Notes, func(n diff.Note) bool {
		var since uint
		_, err := fmt.Sscanf(n.Text, "immutable before Kubernetes 1.%d", &since)
		return err == nil && minor < since
	})
}

// dropsPodResources reports whether the write leaves out a pod's own resources, which no other manager keeps.
func (tr *trial) dropsPodResources() bool {
	_, theirs := tr.owners()
	at := fieldpath.MakePathOrDie("spec", "resources")
	return theirs.Difference(theirs.RecursiveDifference(fieldpath.NewSet(at))).Empty()
}

// deviceTaint is a taint of a ResourceSlice or a DeviceTaintRule, and what tells it from the others.
type deviceTaint struct {
	identity string
	members  object
}

func deviceTaints(o object) (all []deviceTaint) {
	if taint, ok := field(o, "spec", "taint").(object); ok {
		return []deviceTaint{{members: taint}}
	}
	text := func(o object, name string) string { s, _ := o[name].(string); return s }
	devices, _ := field(o, "spec", "devices").([]any)
	for _, item := range devices {
		device, _ := item.(object)
		taints, _ := device["taints"].([]any)
		for _, item := range taints {
			if taint, ok := item.(object); ok {
				identity := []string{text(device, "name"), text(taint, "key"), text(taint, "value"), text(taint, "effect")}
				all = append(all, deviceTaint{strings.Join(identity, "\n"), taint})
			}
		}
	}
	return all
}

// keepTaintTimes gives each taint without a time that of live's. The server would
// fill in the time of each write, so that no two dry runs were alike.
func keepTaintTimes(body, live object) {
	stored := deviceTaints(live)
	for _, taint := range deviceTaints(body) {
		i := slices.IndexFunc(stored, func(old deviceTaint) bool { return old.identity == taint.identity })
		if i < 0 {
			continue
		}
		if taint.members["timeAdded"] == nil {
			taint.members["timeAdded"] = stored[i].members["timeAdded"]
		}
		stored = slices.Delete(stored, i, i+1)
	}
}

// isMadeUpTime tells the server's clock from the generated times, which lie in 2030 and 2031.
func isMadeUpTime(v any) bool {
	text, ok := v.(string)
	return ok && !strings.HasPrefix(text, "2030-01-02T") && !strings.HasPrefix(text, "2031-01-01T00:00:00")
}
