package diff_test

import (
	"fmt"
	"time"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func Example_normalizeAndDiff() {
	type backend struct {
		host    string
		timeout time.Duration
	}
	want := []backend{{"a", time.Second}, {"b", time.Minute}}
	got := []backend{{"b", time.Hour}, {"a", time.Second}}
	byHost := normalize.Keyed(".", "host")

	sorted, _ := normalize.Normalize(got, byHost)
	fmt.Println(sorted[0].host, sorted[1].host)

	report, _ := diff.Diff(want, got, byHost)
	fmt.Println(report)
	// Output:
	// a b
	// [host=b].timeout: "1m0s" → "1h0m0s"
}
