package children_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

type tree = map[string]any

func decode(text string) tree {
	var object tree
	if err := json.Unmarshal([]byte(text), &object); err != nil {
		panic(fmt.Sprint(err, " in ", text))
	}
	return object
}

// object returns a child of the parent with the UID "parent". Its kind is as in "apps/v1 Deployment", and members are JSON.
func object(kind, name string, members ...string) tree {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return decode(fmt.Sprintf(`{"apiVersion": %q, "kind": %q, "metadata": {"namespace": "shop", "name": %q,
		"ownerReferences": [{"apiVersion": "example.com/v1", "kind": "Shop", "name": "shop", "uid": "parent", "controller": true}]}%s}`,
		apiVersion, kind, name, strings.Join(append([]string{""}, members...), ", ")))
}

func configMap(name, value string) tree {
	return object("v1 ConfigMap", name, fmt.Sprintf(`"data": {"a": %q}`, value))
}

func deployment(name, image string) tree {
	return object("apps/v1 Deployment", name, fmt.Sprintf(`"spec": {"selector": {"matchLabels": {"app": "web"}},
		"template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": %q}]}}}`, image))
}

func job(image string) tree {
	return object("batch/v1 Job", "migrate", fmt.Sprintf(`"spec": {"template": {"spec": {"restartPolicy": "Never",
		"containers": [{"name": "app", "image": %q}]}}}`, image))
}

// with returns a copy of an object that has some JSON at a path such as "spec.replicas". Null removes the member.
func with(object tree, path, text string) tree {
	data, _ := json.Marshal(object)
	object = decode(string(data))
	at, names := object, strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		if at[name] == nil {
			at[name] = tree{}
		}
		at = at[name].(tree)
	}
	if at[names[len(names)-1]] = decode(`{"value": ` + text + `}`)["value"]; text == "null" {
		delete(at, names[len(names)-1])
	}
	return object
}

// entry returns an entry of managedFields.
func entry(manager, operation, apiVersion, fields string) string {
	return fmt.Sprintf(`{"manager": %q, "operation": %q, "apiVersion": %q, "fieldsType": "FieldsV1", "fieldsV1": %s}`, manager, operation, apiVersion, fields)
}

// stored returns an object as the server holds it, with entries of managedFields. By default "shop" has applied its owner.
func stored(object tree, entries ...string) tree {
	if entries == nil {
		entries = []string{entry("shop", "Apply", object["apiVersion"].(string), `{"f:metadata": {"f:ownerReferences": {}}}`)}
	}
	object = with(object, "metadata.managedFields", "["+strings.Join(entries, ",")+"]")
	return with(with(object, "metadata.uid", `"live"`), "metadata.resourceVersion", `"7"`)
}

func ready(deployment tree) tree {
	return with(with(deployment, "metadata.generation", "1"), "status",
		`{"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}`)
}

var byApply = children.Policy{Manager: "shop", Apply: true, Owner: "parent"}

func policy(edit func(*children.Policy)) children.Policy {
	p := byApply
	edit(&p)
	return p
}

func decide(t *testing.T, p children.Policy, desired, live []any, rules ...normalize.Rule) children.Plan {
	t.Helper()
	before, _ := json.Marshal([]any{desired, live})
	plan, err := children.Decide(p, desired, live, rules...)
	require.NoError(t, err)
	after, _ := json.Marshal([]any{desired, live})
	require.Equal(t, string(before), string(after), "no input is modified")
	return plan
}

// decideOne returns the step for one child. Live may be nil.
func decideOne(t *testing.T, p children.Policy, desired any, live tree, rules ...normalize.Rule) children.Step {
	t.Helper()
	var all []any
	if live != nil {
		all = []any{live}
	}
	plan := decide(t, p, []any{desired}, all, rules...)
	require.Len(t, plan.Steps, 1)
	return plan.Steps[0]
}

func actions(plan children.Plan) (all []string) {
	for _, step := range plan.Steps {
		all = append(all, fmt.Sprint(step.Action, " ", step.Kind, " ", step.Name))
	}
	return all
}
