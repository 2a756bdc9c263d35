package schema

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/value"
)

// keepPodOrder corrects a CRD that embeds a pod spec. It calls these lists
// maps, as the built-in kinds do, yet their order has a meaning.
func keepPodOrder(name string, list *Type) {
	if list == nil || list.Order != Unordered {
		return
	}
	switch name {
	case "containers", "initContainers", "ephemeralContainers":
		list.Order = Ordered
	case "env":
		list.OrderedIf = EnvDependsOnOrder
	}
}

// few is how many texts are compared pair by pair, without allocating.
const few = 32

// EnvDependsOnOrder holds when a value refers to an earlier variable, or a name repeats.
func EnvDependsOnOrder(env value.Value) bool {
	var buf [few]string
	names := slices.Grow(buf[:0], env.Len())
	for i := range env.Len() {
		variable := env.Index(i)
		if strings.Contains(variable.Get("value").Text(), "$(") {
			return true
		}
		names = append(names, variable.Get("name").Text())
	}
	return HasRepeat(names)
}

// Repeats holds when two items have the same text in a field, so that the later may override the earlier.
func Repeats(field string) func(list value.Value) bool {
	return func(list value.Value) bool {
		var buf [few]string
		texts := slices.Grow(buf[:0], list.Len())
		for i := range list.Len() {
			texts = append(texts, list.Index(i).Get(field).Text())
		}
		return HasRepeat(texts)
	}
}

// HasRepeat reports whether a text occurs twice.
func HasRepeat(texts []string) bool {
	if len(texts) <= few {
		for i, text := range texts {
			if slices.Contains(texts[:i], text) {
				return true
			}
		}
		return false
	}
	seen := make(map[string]struct{}, len(texts))
	for _, text := range texts {
		seen[text] = struct{}{}
	}
	return len(seen) < len(texts)
}
