package fieldset

import (
	"fmt"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// Touches reports whether s has a claim at or below the place that a report names, or on an atomic
// value around it. A set does not know the positions of items, so an index stands for any of them.
func (s Set) Touches(place []path.Step) bool {
	if len(place) == 0 {
		return len(s) > 0
	}
	for element, below := range s {
		if mayName(element, place[0]) && (len(below) == 0 || below.Touches(place[1:])) {
			return true
		}
	}
	return false
}

// mayName reports whether an element such as f:image or k:{"name":"app"} fits a step.
func mayName(element string, step path.Step) bool {
	prefix, text, _ := strings.Cut(element, ":")
	if step.Kind == path.Member || prefix == "f" || prefix == "." {
		return prefix == "f" && step.Kind == path.Member && step.Name.Matches(text)
	}
	decoded, _ := value.Decode([]byte(text))
	keys, _ := decoded.(map[string]any)
	for _, key := range step.Keys {
		if x, ok := keys[key.Field]; ok && !key.Value.Matches(fmt.Sprint(x)) {
			return false
		}
	}
	return true
}
