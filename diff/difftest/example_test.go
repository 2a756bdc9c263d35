package difftest_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

// printer stands in for a *testing.T. It prints a failure without testify's trace.
type printer struct{}

func (printer) Errorf(format string, args ...any) {
	_, message, _ := strings.Cut(fmt.Sprintf(format, args...), "Error:")
	for line := range strings.Lines(message) {
		fmt.Println(strings.TrimSpace(line))
	}
}

func ExampleEqual() {
	var t printer
	want := balancer{backends: []backend{{"a", 80}, {"b", 80}}, timeout: time.Minute}
	got := balancer{backends: []backend{{"b", 8080}, {"a", 80}}, timeout: time.Second}

	difftest.Equal(t, want, got, normalize.Keyed("backends", "host"), normalize.Ignore("timout"))
	// Output:
	// Not equal (want → got):
	// backends[host=b].port: 80 → 8080
	// timeout: "1m0s" → "1s"
	// rules that matched nothing: Ignore(`timout`)
}

func ExampleContains() {
	var t printer
	got := balancer{backends: []backend{{"a", 80}, {"b", 443}}, timeout: time.Minute}

	fmt.Println(difftest.Contains(t, balancer{backends: []backend{{host: "b"}}}, got))
	difftest.Contains(t, balancer{timeout: time.Second}, got)
	// Output:
	// true
	// Not contained (want → got):
	// timeout: "1s" → "1m0s"
}

func ExampleGolden() {
	var t printer
	got := site{Name: "shop", Hosts: []string{"b.example.com", "a.example.com"}}

	fmt.Println(difftest.Golden(t, "testdata/site.yaml", got))
	// Output: true
}

func ExampleMatch() {
	// With Gomega: Expect(got).To(difftest.Match(want, normalize.AnyOrder()))
	matcher := difftest.Match([]backend{{"a", 1}, {"b", 2}}, normalize.AnyOrder())

	fmt.Println(matcher.Match([]backend{{"b", 2}, {"a", 1}}))
	fmt.Println(matcher.FailureMessage([]backend{{"b", 2}}))
	// Output:
	// true <nil>
	// Not equal (want → got):
	// [0]: removed {"host": "a", "port": 1}
}

func ExampleNoDrift() {
	var t printer
	service := func(spec map[string]any) map[string]any {
		return map[string]any{"apiVersion": "v1", "kind": "Service", "spec": spec}
	}
	live := service(map[string]any{"type": "ClusterIP", "clusterIP": "10.0.0.7"})

	fmt.Println(difftest.NoDrift(t, service(map[string]any{}), live, diff.Writer{}))
	difftest.NoDrift(t, service(map[string]any{"publishNotReadyAddresses": true}), live, diff.Writer{})
	// Output:
	// true
	// A write is needed (live → desired):
	// spec.publishNotReadyAddresses: added true
}

func ExampleStable() {
	var t printer
	type cluster struct {
		Leader  string   `json:"leader"`
		Members []string `json:"members" steady:"unordered"`
	}
	machines := []string{"node-1", "node-2"}

	difftest.Stable(t, machines, func(names []string) cluster {
		return cluster{Leader: names[0], Members: names}
	})
	fmt.Println(difftest.Stable(t, machines, func(names []string) cluster {
		return cluster{Leader: slices.Min(names), Members: names}
	}))
	// Output:
	// The output depends on the order of the input (as given → items [1 0]):
	// leader: "node-1" → "node-2"
	// true
}

func ExampleOption() {
	type route struct {
		Hosts []string `json:"hosts"`
		Hits  int      `json:"hits"`
	}
	want := route{Hosts: []string{"a", "b"}}
	got := route{Hosts: []string{"b", "a"}, Hits: 7}

	fmt.Println(cmp.Equal(want, got,
		difftest.Option(normalize.Unordered("hosts")),
		cmpopts.IgnoreFields(route{}, "Hits"),
	))
	// Output: true
}
