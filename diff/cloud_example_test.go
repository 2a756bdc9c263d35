package diff_test

import (
	"encoding/json"
	"fmt"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// Bucket has the shape of a type in a cloud SDK.
type Bucket struct {
	Name         *string
	Versioned    *bool
	StorageClass StorageClass // "" if unset
	Tags         []Tag
	Policy       *string // JSON
}

type StorageClass string

type Tag struct{ Key, Value *string }

// policy reads an access policy, in which one action means the same as a list of one.
func policy(text string) (any, error) {
	var document map[string]any
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	statements, _ := document["Statement"].([]any)
	for _, item := range statements {
		statement, _ := item.(map[string]any)
		if action, ok := statement["Action"].(string); ok {
			statement["Action"] = []any{action}
		}
	}
	return document, nil
}

var bucketRules = normalize.MustCompile(
	normalize.OmitZero("StorageClass"),
	normalize.Keyed("Tags", "Key"),
	normalize.Text("Policy", policy),
	normalize.Unordered("Policy.Statement", "Policy.Statement[*].Action"),
)

func to[T any](v T) *T { return &v }

func ExampleDrift_cloud() {
	previous := Bucket{
		Name:   to("logs"),
		Tags:   []Tag{{to("team"), to("web")}, {to("trial"), to("yes")}},
		Policy: to(`{"Statement": [{"Action": "Get"}]}`),
	}
	desired := previous
	desired.Versioned, desired.Tags = to(false), previous.Tags[:1]
	live := Bucket{
		Name: to("logs"), Versioned: to(true), StorageClass: "STANDARD",
		Tags:   []Tag{{to("billing"), to("42")}, {to("trial"), to("yes")}, {to("team"), to("web")}},
		Policy: to(`{"Statement":[{"Action":["Get"]}]}`),
	}

	report, err := diff.Drift(desired, live, diff.Writer{Previous: previous}, bucketRules)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report)
	// Output:
	// Tags[Key=trial]: removed {"Key": "trial", "Value": "yes"}
	// Versioned: true → false
}
