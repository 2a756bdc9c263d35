package normalize_test

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func printCanonical(text string, rules ...normalize.Rule) {
	canonical, err := normalize.Canonical(json.RawMessage(text), rules...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(canonical))
}

func printDiff(a, b string, rules ...normalize.Rule) {
	report, err := diff.Diff(json.RawMessage(a), json.RawMessage(b), rules...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
}

func ExampleNormalize() {
	type Pool struct {
		Backends []string `json:"backends" steady:"unordered"`
		Steps    []string `json:"steps"`
		Probed   int64    `json:"probed" steady:"ignore"`
	}
	pool, err := normalize.Normalize(Pool{Backends: []string{"b", "a"}, Steps: []string{"drain", "check"}, Probed: 1700000000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", pool)
	// Output: {Backends:[a b] Steps:[drain check] Probed:0}
}

func ExampleCanonical() {
	canonical, err := normalize.Canonical(map[string]any{"weight": 1.0, "name": "a", "tags": []string{}, "owner": nil})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(canonical))
	// Output: {"name":"a","weight":1}
}

func ExampleHash() {
	for _, backends := range [][]string{{"10.0.0.1", "10.0.0.2"}, {"10.0.0.2", "10.0.0.1"}} {
		checksum, err := normalize.Hash(backends, normalize.AnyOrder())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(checksum)
	}
	// Output:
	// v1-gtqhyoosqsibneny2x5gnz2lwbahiigm
	// v1-gtqhyoosqsibneny2x5gnz2lwbahiigm
}

func ExampleCompile() {
	_, err := normalize.Compile(normalize.AnyOrder(), normalize.Ignore("rules[first].verbs"))
	fmt.Println(err)
	// Output: normalize: rule Ignore: path "rules[first].verbs", column 12: expected [0], [*], [field=value] or ["name"]
}

func ExampleMustCompile() {
	rules := normalize.MustCompile(
		normalize.Keyed("backends", "host"),
		normalize.Default("backends[*].weight", 1),
		normalize.Duration("timeout"),
	)
	before := json.RawMessage(`{"timeout": "90s", "backends": [{"host": "a"}, {"host": "b"}]}`)
	after := json.RawMessage(`{"timeout": "1m30s", "backends": [{"host": "b", "weight": 5}, {"host": "a", "weight": 1}]}`)

	report, err := diff.Diff(before, after, rules)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output: backends[host=b].weight: 1 → 5
}

func ExampleAnyOrder() {
	printCanonical(`{"zones": ["west", "east"], "ports": [443, 80, 80]}`, normalize.AnyOrder())
	// Output: {"ports":[80,80,443],"zones":["east","west"]}
}

func ExampleUnordered() {
	printCanonical(`[{"verbs": ["list", "get"]}, {"verbs": ["create"]}]`, normalize.Unordered("**.verbs"))
	// Output: [{"verbs":["get","list"]},{"verbs":["create"]}]
}

func ExampleKeyed() {
	printDiff(
		`{"backends": [{"host": "a", "weight": 1}, {"host": "b", "weight": 1}]}`,
		`{"backends": [{"host": "b", "weight": 5}, {"host": "a", "weight": 1}]}`,
		normalize.Keyed("backends", "host"),
	)
	// Output: backends[host=b].weight: 1 → 5
}

func ExampleOrdered() {
	printCanonical(`{"zones": ["west", "east"], "steps": ["drain", "check"]}`, normalize.AnyOrder(), normalize.Ordered("steps"))
	// Output: {"steps":["drain","check"],"zones":["east","west"]}
}

func ExampleIgnore() {
	printCanonical(`{"notes": {"example.com/seen": "noon", "team": "shop"}}`, normalize.Ignore(`notes["example.com/*"]`))
	// Output: {"notes":{"team":"shop"}}
}

func ExampleDefault() {
	printDiff(`{"retries": 3}`, `{}`, normalize.Default("retries", 3))
	printDiff(`{"retries": 0}`, `{}`, normalize.Default("retries", 3))
	// Output:
	// no changes
	// retries: 0 → 3
}

func ExampleQuantity() {
	printCanonical(`{"cpu": "1000m", "memory": "1024Mi"}`, normalize.Quantity("cpu", "memory"))
	// Output: {"cpu":"1","memory":"1Gi"}
}

func ExampleDuration() {
	printDiff(`{"timeout": "90s"}`, `{"timeout": "1m30s"}`, normalize.Duration("timeout"))
	// Output: no changes
}

// Package config has formats for nginx, YAML and others, and any function can be one.
func ExampleText() {
	hosts := func(text string) (any, error) {
		return strings.Join(slices.Sorted(strings.FieldsSeq(text)), " "), nil
	}
	printDiff(`{"allow": "b  a"}`, `{"allow": "a b"}`, normalize.Text("allow", hosts))
	// Output: no changes
}

func ExampleSecret() {
	printDiff(`{"token": "old"}`, `{"token": "new"}`, normalize.Secret("token"))
	// Output: token: *** → ***
}

func ExampleImmutable() {
	printDiff(`{"region": "eu"}`, `{"region": "us"}`, normalize.Immutable("region"))
	// Output: region: "eu" → "us" (immutable)
}

func ExampleCRD() {
	definition := json.RawMessage(`{"spec": {
		"group": "example.com", "names": {"kind": "Router"}, "scope": "Namespaced",
		"versions": [{"name": "v1", "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {
			"mode":  {"type": "string", "default": "Balanced"},
			"zones": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"}
		}}}}]
	}}`)
	printDiff(
		`{"apiVersion": "example.com/v1", "kind": "Router", "zones": ["east", "west"]}`,
		`{"apiVersion": "example.com/v1", "kind": "Router", "zones": ["west", "east"], "mode": "Balanced"}`,
		normalize.CRD(definition),
	)
	// Output: no changes
}

func ExampleIgnoreUnexported() {
	type Backend struct {
		Host  string
		dials int
	}
	fmt.Println(diff.Equal(Backend{"a", 1}, Backend{"a", 2}, normalize.IgnoreUnexported()))
	// Output: true <nil>
}

func ExampleLiteral() {
	bare, defaulted := `{"apiVersion": "v1", "kind": "Secret"}`, `{"apiVersion": "v1", "kind": "Secret", "type": "Opaque"}`
	printDiff(bare, defaulted)
	printDiff(bare, defaulted, normalize.Literal())
	// Output:
	// no changes
	// type: added "Opaque"
}

func ExampleNatural() {
	names := []string{"node10", "10.0.0.10", "node2", "10.0.0.9"}
	slices.SortFunc(names, normalize.Natural)
	fmt.Println(names)
	// Output: [10.0.0.9 10.0.0.10 node2 node10]
}

func ExampleLeader() {
	leader := normalize.Leader("", []string{"node10", "node2"})
	fmt.Println(leader)
	fmt.Println(normalize.Leader(leader, []string{"node1", "node10", "node2"}))
	// Output:
	// node2
	// node2
}

func ExampleGoFields() {
	const patch, empty = `{"labels": {"x": null}}`, `{"labels": {}}`
	printDiff(patch, empty)
	printDiff(patch, empty, normalize.GoFields())
	// Output:
	// no changes
	// labels.x: removed null
}

func ExampleAsJSON() {
	type Session struct {
		User  string
		Token string `json:"-"`
	}
	a, b := Session{"bob", "x"}, Session{"bob", "y"}
	fmt.Println(diff.Equal(a, b))
	fmt.Println(diff.Equal(a, b, normalize.AsJSON()))
	// Output:
	// false <nil>
	// true <nil>
}

func ExampleBy() {
	type sample struct {
		at   time.Time
		load float64
	}
	noTimes := normalize.By(func(time.Time) any { return nil })
	rounded := normalize.By(func(f float64) any { return math.Round(f*100) / 100 })

	fmt.Println(diff.Equal(sample{time.Now(), 0.301}, sample{load: 0.3}, noTimes, rounded))
	// Output: true <nil>
}

func ExampleOmitZero() {
	printCanonical(`{"class": "", "size": 0}`, normalize.OmitZero("class"))
	// Output: {"size":0}
}
