package diff_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize"
)

// This file is the slow, plain definition of equality that the library is held to.

// plainRule is a rule that both the library and the reference can read.
type plainRule struct {
	name  string   // of its constructor
	steps []string // a name, "*", "[*]" or "**"
}

type plainRules []plainRule

const plainDefault = 1

func (rules plainRules) compile() normalize.Rule {
	var all []normalize.Rule
	for _, r := range rules {
		path := strings.ReplaceAll("."+strings.Join(r.steps, "."), ".[", "[")
		all = append(all, map[string]normalize.Rule{
			"AnyOrder":  normalize.AnyOrder(),
			"Unordered": normalize.Unordered(path),
			"Keyed":     normalize.Keyed(path, "a"),
			"Ordered":   normalize.Ordered(path),
			"Ignore":    normalize.Ignore(path),
			"Default":   normalize.Default(path, plainDefault),
			"Secret":    normalize.Secret(path),
		}[r.name])
	}
	return normalize.MustCompile(all...)
}

// last returns the name of the last rule among names that matches a place, or "".
func (rules plainRules) last(place []string, names ...string) string {
	for _, r := range slices.Backward(rules) {
		if slices.Contains(names, r.name) && (r.name == "AnyOrder" || matches(r.steps, place)) {
			return r.name
		}
	}
	return ""
}

func matches(steps, place []string) bool {
	switch {
	case len(steps) == 0:
		return len(place) == 0
	case steps[0] == "**":
		return matches(steps[1:], place) || len(place) > 0 && matches(steps, place[1:])
	}
	return len(place) > 0 && (steps[0] == place[0] || steps[0] == "*" && place[0] != "[*]") && matches(steps[1:], place[1:])
}

// viaJSON returns what encoding/json makes of x.
func viaJSON(t *testing.T, x any) (decoded any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(marshal(t, x)))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&decoded))
	return decoded
}

// meaning spells decoded JSON so that equal values read alike. What means nothing is "".
func (rules plainRules) meaning(x any, place ...string) string {
	if rules.last(place, "Ignore") != "" {
		return ""
	}
	var parts []string
	switch x := x.(type) {
	case nil:
		return ""
	case json.Number:
		exact, _ := new(big.Rat).SetString(string(x))
		return exact.RatString()
	case []any:
		items := append(slices.Clip(place), "[*]")
		if len(x) == 0 || rules.last(items, "Ignore") != "" {
			return ""
		}
		for _, item := range x {
			parts = append(parts, rules.meaning(item, items...))
		}
		if order := rules.last(place, "Unordered", "Keyed", "Ordered"); order != "Ordered" && order+rules.last(place, "AnyOrder") != "" {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	case object:
		for _, name := range slices.Sorted(maps.Keys(x)) {
			member, absent := append(slices.Clip(place), name), ""
			if rules.last(member, "Default") != "" && rules.last(member, "Ignore") == "" {
				absent = fmt.Sprint(plainDefault)
			}
			if list, isList := x[name].([]any); x[name] == nil || isList && len(list) == 0 {
				continue
			}
			if meaning := rules.meaning(x[name], member...); meaning != absent {
				parts = append(parts, fmt.Sprintf("%q:%s", name, meaning))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return fmt.Sprintf("%#v", x)
}
