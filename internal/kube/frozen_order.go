package kube

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// KeepPodOrder corrects a CRD that embeds a pod spec. It calls these lists
// maps, as the built-in kinds do, yet their order has a meaning.
func KeepPodOrder(name string, list *schema.Type) {
	if list == nil || list.Order != schema.Unordered {
		return
	}
	switch name {
	case "containers", "initContainers", "ephemeralContainers":
		list.Order = schema.Ordered
	case "env":
		list.OrderedIf = envDependsOnOrder
	}
}

// firstCounts marks a list whose first item is special, and whose others are a set.
func (e entry) firstCounts(name string) {
	e.unorderedUnless(name, func(list value.Value) bool { return list.Len() > 1 }).edit(name, func(f *schema.Field) {
		f.Type.Follows = func(items []value.Value) [][]int {
			follows, first := make([][]int, len(items)), []int{0}
			for i := 1; i < len(items); i++ {
				follows[i] = first
			}
			return follows
		}
	})
}

// few is how many texts are compared pair by pair, without allocating.
const few = 32

// envDependsOnOrder holds when a value refers to an earlier variable, or a name repeats.
func envDependsOnOrder(env value.Value) bool {
	var buf [few]string
	names := slices.Grow(buf[:0], env.Len())
	for i := range env.Len() {
		variable := env.Index(i)
		if strings.Contains(variable.Get("value").Text(), "$(") {
			return true
		}
		names = append(names, variable.Get("name").Text())
	}
	return hasRepeat(names)
}

// repeats holds when two items have the same text in a field, so that the later may override the earlier.
func repeats(field string) func(list value.Value) bool {
	return func(list value.Value) bool {
		var buf [few]string
		texts := slices.Grow(buf[:0], list.Len())
		for i := range list.Len() {
			texts = append(texts, list.Index(i).Get(field).Text())
		}
		return hasRepeat(texts)
	}
}

// hasRepeat reports whether a text occurs twice.
func hasRepeat(texts []string) bool {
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
