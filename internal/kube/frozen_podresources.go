package kube

import (
	"slices"

	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/value"
)

// dropPodRequests undoes the default by which a pod with limits of its own requests
// what its containers do, and its limit where they request nothing.
func dropPodRequests(spec value.Members) value.Members {
	resources := spec.Get("resources")
	if len(resources.Get("limits").Members(nil)) == 0 || resources.Get("requests").Kind() != value.Object {
		return spec
	}
	kept := slices.DeleteFunc(resources.Get("requests").Members(nil), func(request value.Member) bool {
		implied, ok := quantity.Millis(resources.Get("limits", request.Name))
		if request.Name == "cpu" || request.Name == "memory" {
			if total, requested := containersRequest(spec, request.Name); requested {
				implied, ok = total, total >= 0
			}
		}
		written, also := quantity.Millis(request.Value)
		return ok && also && written == implied
	})
	return spec.Set("resources", resources.With(resources.Get("requests").WithMembers(kept), "requests"))
}

// containersRequest returns the most that a pod's containers request at one time,
// in thousandths, or -1 if that cannot be told. Sidecars run beside all that starts after them.
func containersRequest(spec value.Members, resource string) (total int64, requested bool) {
	var running, peak int64
	for _, list := range []string{"initContainers", "containers"} {
		for _, container := range spec.Get(list).Items() {
			request := container.Get("resources", "requests", resource)
			if !isSet(request) {
				request = container.Get("resources", "limits", resource)
			}
			if !isSet(request) {
				continue
			}
			n, ok := quantity.Millis(request)
			if !ok || n < 0 || running+n < 0 {
				return -1, true
			}
			peak, requested = max(peak, running+n), true
			if list == "containers" || container.Get("restartPolicy").Text() == "Always" {
				running += n
			}
		}
	}
	return peak, requested
}
