package diff_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// yml reads an object, with JSON's types.
func yml(tb testing.TB, format string, args ...any) object {
	tb.Helper()
	var o object
	require.NoError(tb, yaml.Unmarshal(fmt.Appendf(nil, format, args...), &o))
	return decode(tb, marshal(tb, o))
}

// claim is what a manager has written. Operation is Apply unless it is stated.
type claim struct {
	manager, operation string
	fields             object
}

// stored returns a copy of an object with a uid, a version, and an entry of managedFields for each claim.
func stored(tb testing.TB, o object, claims ...claim) object {
	tb.Helper()
	o = decode(tb, marshal(tb, o))
	metadata, _ := o["metadata"].(object)
	metadata["uid"], metadata["resourceVersion"] = "u", "7"
	var entries []any
	for _, c := range claims {
		if c.operation == "" {
			c.operation = "Apply"
		}
		entries = append(entries, object{"manager": c.manager, "operation": c.operation, "apiVersion": o["apiVersion"], "fieldsV1": fieldSet(c.fields)})
	}
	if entries != nil {
		metadata["managedFields"] = entries
	}
	return o
}

// fieldSet knows the few keyed lists and atomic maps that these tests use.
func fieldSet(o object) object {
	keys := map[string][]string{"containers": {"name"}, "env": {"name"}, "webhooks": {"name"}, "ports": {"port", "protocol"}, "ownerReferences": {"uid"}}
	set := object{}
	for _, name := range slices.Sorted(maps.Keys(o)) {
		below := object{}
		switch x := o[name].(type) {
		case object:
			if name != "selector" && name != "nodeSelector" {
				below = fieldSet(x)
			}
		case []any:
			for i := 0; name == "finalizers" && i < len(x); i++ {
				below[fmt.Sprintf("v:%q", x[i])] = object{}
			}
			for i := 0; keys[name] != nil && i < len(x); i++ {
				item, key := x[i].(object), object{}
				for _, field := range keys[name] {
					key[field] = item[field]
				}
				text, _ := json.Marshal(key)
				below["k:"+string(text)] = fieldSet(item)
				below["k:"+string(text)].(object)["."] = object{}
			}
		}
		set["f:"+name] = below
	}
	return set
}

// workload returns a Deployment, StatefulSet or DaemonSet, with more of its spec and of its one container.
func workload(tb testing.TB, kind, spec, container string) object {
	tb.Helper()
	o := yml(tb, `{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web, tier: a}}, spec: {containers: [{name: app, image: "app:1"}]}}}}`, kind)
	maps.Copy(o["spec"].(object), yml(tb, "{%s}", spec))
	maps.Copy(dig(o, "spec", "template", "spec", "containers").([]any)[0].(object), yml(tb, "{%s}", container))
	return o
}

func dig(x any, names ...string) any {
	for _, name := range names {
		o, _ := x.(object)
		x = o[name]
	}
	return x
}
