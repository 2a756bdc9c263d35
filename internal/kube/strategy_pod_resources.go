package kube

import (
	"slices"

	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/value"
)

// Since 1.37, the server completes a pod's own requests and limits when it creates the pod, and in no later write:
// see DefaultPodLevelResources, in pkg/api/pod. Older releases add less, so this cannot be a default.

// addPodResources gives a desired pod those of live's requests and limits that creating it would give.
func addPodResources(desired, live value.Value) (completed value.Value, needed bool) {
	if !isSet(live.Get("spec", "resources")) {
		return desired, false
	}
	spec := addHugePageLimits(desired.Get("spec").Members(nil))
	own := spec.Get("resources")
	if len(own.Get("limits").Members(nil))+len(own.Get("requests").Members(nil)) == 0 {
		return desired, false
	}
	for list, created := range map[string]func(value.Members, string) (int64, bool){"requests": podRequest, "limits": podLimit} {
		for _, stored := range live.Get("spec", "resources", list).Members(nil) {
			at := []string{"spec", "resources", list, stored.Name}
			have, _ := quantity.Millis(stored.Value)
			if want, ok := created(spec, stored.Name); ok && want == have && !isSet(desired.Get(at...)) {
				desired, needed = desired.With(stored.Value, at...), needed || isApplied(live, at)
			}
		}
	}
	return desired, needed
}

// podRequest returns what a new pod requests, in thousandths: what it states, or else its containers' requests, or else its limit.
func podRequest(spec value.Members, resource string) (millis int64, ok bool) {
	if stated := spec.Get("resources").Get("requests", resource); isSet(stated) {
		return quantity.Millis(stated)
	}
	if total, requested := containersRequest(spec, resource); requested && (resource == "cpu" || resource == "memory") {
		return total, total >= 0
	}
	return quantity.Millis(spec.Get("resources").Get("limits", resource))
}

// podLimit returns a new pod's limit, in thousandths: what it states or, if each container has one, their total but at least its request.
func podLimit(spec value.Members, resource string) (millis int64, ok bool) {
	if stated := spec.Get("resources").Get("limits", resource); isSet(stated) {
		return quantity.Millis(stated)
	}
	request, ok := podRequest(spec, resource)
	limitsOnly := slices.Clone(spec)
	for _, list := range []string{"containers", "initContainers"} {
		limitsOnly = limitsOnly.Set(list, mapItems(spec.Get(list), func(container value.Value) value.Value {
			ok = ok && isSet(container.Get("resources", "limits", resource))
			return without(container, "resources", "requests")
		}))
	}
	total, _ := containersRequest(limitsOnly, resource) // a container without requests asks for its limits
	return max(request, total), ok && total >= 0
}

// isApplied reports whether some manager has applied the member at the end of a chain of names.
func isApplied(object value.Value, names []string) bool {
	fields := []string{"fieldsV1"}
	for _, name := range names {
		fields = append(fields, "f:"+name)
	}
	return slices.ContainsFunc(object.Get("metadata", "managedFields").Items(), func(entry value.Value) bool {
		return entry.Get("operation").Text() == "Apply" && isSet(entry.Get(fields...))
	})
}
