package compare

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// orderedNames end the paths of lists that Kubernetes acts on in order. Custom resources and
// Helm values pass them on under such names, as in extraArgs, with no schema that says so.
var orderedNames = []string{"args", "arguments", "command", "entrypoint", "containers", "envfrom", "webhooks"}

// OrderMayCount reports whether a list's schema, its name or its items say that its order has a meaning.
func OrderMayCount(n *view.Node, place string) bool {
	if n.Type != nil && n.Type.Order != schema.Unstated {
		return true // one that is unordered has met an exception, or it would not be reported
	}
	place = strings.ToLower(place)
	return slices.ContainsFunc(orderedNames, func(name string) bool { return strings.HasSuffix(place, name) }) ||
		dependsOnEarlier(n.Value.Items())
}

// dependsOnEarlier reports whether items look like variables of which one uses or overrides another.
func dependsOnEarlier(items []value.Value) bool {
	seen := map[string]bool{}
	return slices.ContainsFunc(items, func(item value.Value) bool {
		name := item.Get("name").Text()
		repeated := seen[name]
		seen[name] = true
		return name != "" && (repeated || strings.Contains(item.Get("value").Text(), "$("))
	})
}
