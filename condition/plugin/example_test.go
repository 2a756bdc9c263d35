package plugin_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/plugin"
)

const configuration = `{
	"plugin": "custom",
	"source": "clock-monitor",
	"conditions": [{"type": "ClockProblem", "reason": "ClockInSync", "message": "the clock is in sync"}],
	"rules": [{"type": "permanent", "condition": "ClockProblem", "reason": "ClockAdrift", "path": "./check-clock"}]
}`

func mustLoad(configuration string) *plugin.Monitor {
	monitor, err := plugin.Load(strings.NewReader(configuration))
	if err != nil {
		log.Fatal(err)
	}
	return monitor
}

func ExampleLoad() {
	_, err := plugin.Load(strings.NewReader(`{"plugin": "custom", "pluginConfig": {"concurrency": 0}}`))
	fmt.Println(err)
	// Output: plugin: pluginConfig.concurrency: want at least 1, got 0
}

func ExampleMonitor_Warnings() {
	monitor := mustLoad(`{"plugin": "custom", "rules": [
		{"type": "temporary", "reason": "SlowDNS", "path": "./check-dns", "interval": "1m"}]}`)
	fmt.Println(monitor.Warnings())
	// Output: [rules[0].interval: unknown key]
}

func ExampleMonitor_Observe() {
	monitor := mustLoad(configuration)
	for _, exitCode := range []int{1, 2, 0} {
		status, err := monitor.Observe(0, exitCode, "3s behind\n")
		if err != nil {
			log.Fatal(err)
		}
		c := status.Conditions[0]
		fmt.Printf("%s %s %q\n", c.Status, c.Reason, c.Message)
	}
	// Output:
	// True ClockAdrift "3s behind"
	// Unknown ClockInSync "3s behind"
	// False ClockInSync "the clock is in sync"
}

func ExampleMonitor_Restore() {
	monitor := mustLoad(configuration)
	stored := []condition.Condition{{Type: "ClockProblem", Status: condition.True, Reason: "ClockAdrift"}}
	if err := monitor.Restore(stored); err != nil {
		log.Fatal(err)
	}
	status, err := monitor.Observe(0, 1, "3s behind")
	fmt.Println(len(status.Events), "events", err)
	// Output: 0 events <nil>
}

func ExampleMonitor_Apply() {
	monitor := mustLoad(configuration)
	node := map[string]any{"kind": "Node"} // or a *corev1.Node
	fmt.Println(monitor.Apply(node))
	fmt.Println(monitor.Apply(node))
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleMonitor_Run() {
	monitor := mustLoad(configuration) // Its script does not exist.
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	err := monitor.Run(ctx, func(status plugin.Status) {
		for _, c := range status.Conditions {
			fmt.Println(c.Type, c.Status, c.Reason)
		}
		if len(status.Events) > 0 {
			stop()
		}
	})
	fmt.Println(err)
	// Output:
	// ClockProblem False ClockInSync
	// ClockProblem Unknown ClockInSync
	// <nil>
}
