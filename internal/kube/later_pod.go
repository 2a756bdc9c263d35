package kube

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/value"
)

// podDefaults models more of what pkg/apis/core/v1 does to a Pod, but not to a template.
func podDefaults(t *Table) {
	t.at("core/v1.Pod").within("spec").
		rewriteFirst(addHugePageLimits). // the default requests follow from them
		rewrite(raiseNegativeGrace)
}

// raiseNegativeGrace stores a negative grace period as one second.
func raiseNegativeGrace(spec value.Members) value.Members {
	if seconds, _ := spec.Get("terminationGracePeriodSeconds").Int(); seconds < 0 {
		return spec.Set("terminationGracePeriodSeconds", value.Of(int64(1)))
	}
	return spec
}

// addHugePageLimits gives a pod with resources of its own a limit on each size of huge page that only its containers name.
func addHugePageLimits(spec value.Members) value.Members {
	resources := spec.Get("resources")
	if len(resources.Get("limits").Members(nil))+len(resources.Get("requests").Members(nil)) == 0 {
		return spec
	}
	for _, container := range slices.Concat(spec.Get("initContainers").Items(), spec.Get("containers").Items()) {
		for _, limit := range container.Get("resources", "limits").Members(nil) {
			name := limit.Name
			if !strings.HasPrefix(name, "hugepages-") || isSet(resources.Get("limits", name)) || isSet(resources.Get("requests", name)) {
				continue
			}
			// A container's request for huge pages must equal its limit.
			if millis, _ := containersRequest(spec, name); millis >= 0 {
				resources = resources.With(value.Of(millis/1000), "limits", name)
			}
		}
	}
	return spec.Set("resources", resources)
}
