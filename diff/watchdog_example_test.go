package diff_test

import (
	"fmt"
	"log"
	"time"

	"github.com/steady/steady/diff"
)

func ExampleWatchdog() {
	var watchdog diff.Watchdog // one for the whole controller

	live := map[string]any{"leader": "node-2"}
	for _, leader := range []string{"node-1", "node-2", "node-1", "node-2", "node-1"} {
		desired := map[string]any{"leader": leader}
		report, err := diff.Diff(live, desired)
		if err != nil {
			log.Fatal(err)
		}
		live = desired // the write

		if err := watchdog.Observe("default/lb", report, time.Now()); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// diff: default/lb does not settle: the desired value keeps alternating at leader: look for map iteration, goroutine order or a second controller
}

func ExampleWatchdog_churn() {
	watchdog := diff.Watchdog{Churn: 10}

	live := map[string]any{}
	for salt := range 10 {
		desired := map[string]any{"htpasswd": fmt.Sprintf("admin:$2y$%d$...", salt)}
		report, err := diff.Diff(live, desired)
		if err != nil {
			log.Fatal(err)
		}
		live = desired // the write

		if err := watchdog.Observe("default/auth", report, time.Now()); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// diff: default/auth does not settle: the desired value keeps changing at htpasswd: look for a salted hash, a time or a random value
}
