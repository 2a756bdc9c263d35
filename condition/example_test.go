//nolint:errcheck,unparam // Report fails only for a misspelt name, which the output would show.
package condition_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/steady/steady/condition"
)

// Database stands in for a custom resource, which would embed
// metav1.ObjectMeta and declare []metav1.Condition.
type Database struct {
	Metadata struct {
		Generation int64 `json:"generation"`
	} `json:"metadata"`
	Status struct {
		ObservedGeneration int64                 `json:"observedGeneration,omitempty"`
		Conditions         []condition.Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

var conditions = condition.MustDefine(
	condition.Definition{Type: "Ready", Reason: "Serving", Needs: []string{"Deployed"}},
	condition.Definition{
		Type:    "Deployed",
		Reason:  "Applied",
		Checks:  []string{"InvalidSpec", "ApplyFailed"},
		Reasons: []string{"Progressing"},
	},
)

var disk = condition.MustDefine(condition.Definition{
	Type:    "DiskPressure",
	Problem: true,
	Reason:  "DiskHasRoom",
	Checks:  []string{"DiskFull"},
})

func ExampleSet_Reconcile() {
	db := new(Database)
	db.Metadata.Generation = 1
	validate := func(*Database) error { return nil }
	deploy := func(*Database) error { return nil }
	patchStatus := func() error {
		fmt.Println("write generation", db.Status.ObservedGeneration)
		return nil
	}

	reconcile := func() {
		transitions, err := conditions.Reconcile(db, func(m *condition.Machine) error {
			invalid := validate(db)
			m.Report("Deployed", "InvalidSpec", invalid)
			if invalid != nil {
				return nil // Trying again will not help.
			}
			err := deploy(db)
			m.Report("Deployed", "ApplyFailed", err)
			return err
		}, patchStatus)

		for _, t := range transitions {
			fmt.Println(t.To.Type, t.To.Status, t.To.Reason)
		}
		if err != nil {
			fmt.Println("error:", err)
		}
	}

	reconcile()
	reconcile() // Nothing is new, so nothing is written.

	db.Metadata.Generation = 2
	reconcile()

	db.Metadata.Generation = 3
	deploy = func(*Database) error { return errors.New("quota exceeded") }
	reconcile()
	// Output:
	// write generation 1
	// Ready True Serving
	// Deployed True Applied
	// write generation 2
	// write generation 3
	// Ready False ApplyFailed
	// Deployed False ApplyFailed
	// error: quota exceeded
}

func ExampleDefine() {
	_, err := condition.Define(condition.Definition{Type: "Synced", Reason: "Sync", Checks: []string{"Sync"}})
	fmt.Println(err)
	// Output:
	// condition: definitions[0].Checks[0] ("Synced"): the failure reason "Sync" is also the reason when Synced is healthy
}

func ExampleMustDefine() {
	link := condition.MustDefine(condition.Definition{
		Type: "LinkUp", Reason: "Reachable", Checks: []string{"PingLost"},
		AssumeHealthy: true, FailAfter: 2,
	})
	m := link.NewMachine()
	for range 2 {
		m.Report("LinkUp", "PingLost", errors.New("no answer"))
		fmt.Println(m.Conditions()[0].Status)
	}
	// Output:
	// True
	// False
}

func ExampleSet_WithClock() {
	noon := func() time.Time { return time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC) }
	fmt.Println(disk.WithClock(noon).NewMachine().Conditions()[0].LastTransitionTime)
	// Output: 2030-06-01 12:00:00 +0000 UTC
}

func ExampleSet_NewMachine() {
	type agent struct{ *condition.Machine }
	a := agent{disk.NewMachine()}
	fmt.Println(a.Conditions()[0].Status)
	// Output: Unknown
}

// A plugin reports results, and its condition follows from them.
func ExampleMachine() {
	plugin := condition.MustDefine(condition.Definition{
		Type: "BackupReady", Reason: "Reachable", Checks: []string{"BucketUnreachable"},
		FailAfter: 2, StaleAfter: time.Minute, // After a minute of silence it is Unknown.
	}).NewMachine()

	timeout := errors.New("timed out")
	for _, result := range []error{nil, timeout, timeout, nil} {
		plugin.Report("BackupReady", "BucketUnreachable", result)
		c := plugin.Conditions()[0]
		fmt.Printf("%s %s %q\n", c.Status, c.Reason, c.Message)
	}
	// Output:
	// True Reachable ""
	// True Reachable ""
	// False BucketUnreachable "timed out"
	// True Reachable ""
}

func ExampleMachine_Report() {
	m := disk.NewMachine()
	for _, result := range []error{errors.New("2% free"), errors.New("2% free"), nil} {
		transitions, err := m.Report("DiskPressure", "DiskFull", result)
		if err != nil {
			fmt.Println(err)
		}
		for _, t := range transitions {
			fmt.Printf("%s -> %s %s %q\n", t.From.Status, t.To.Status, t.To.Reason, t.To.Message)
		}
	}
	// Output:
	// Unknown -> True DiskFull "2% free"
	// True -> False DiskHasRoom ""
}

func ExampleMachine_Conditions() {
	m := conditions.NewMachine()
	m.Report("Deployed", "InvalidSpec", nil)
	for _, c := range m.Conditions() {
		fmt.Printf("%s is %s: %s\n", c.Type, c.Status, c.Message)
	}
	// Output:
	// Ready is Unknown: no result yet for check ApplyFailed of Deployed
	// Deployed is Unknown: no result yet for check ApplyFailed of Deployed
}

func ExampleMachine_Restore() {
	stored := []condition.Condition{{
		Type: "DiskPressure", Status: condition.True, Reason: "DiskFull", Message: "2% free",
		LastTransitionTime: time.Date(2020, 6, 1, 12, 0, 0, 0, time.UTC),
	}}
	m := disk.NewMachine()
	if err := m.Restore(stored); err != nil {
		fmt.Println(err)
	}
	transitions, _ := m.Report("DiskPressure", "DiskFull", errors.New("2% free"))
	fmt.Println(len(transitions), "transitions since", m.Conditions()[0].LastTransitionTime)
	// Output: 0 transitions since 2020-06-01 12:00:00 +0000 UTC
}

func ExampleMachine_Apply() {
	node := map[string]any{"kind": "Node"} // or a *corev1.Node
	m := disk.NewMachine()
	m.Report("DiskPressure", "DiskFull", nil)
	fmt.Println(m.Apply(node))
	fmt.Println(m.Apply(node))
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleUnsure() {
	m := disk.NewMachine()
	m.Report("DiskPressure", "DiskFull", condition.Unsure(errors.New("statfs timed out")))
	c := m.Conditions()[0]
	fmt.Println(c.Status, c.Reason, c.Message)
	// Output: Unknown Undetermined statfs timed out
}

func ExampleBecause() {
	m := conditions.NewMachine()
	m.Report("Deployed", "ApplyFailed", condition.Because("Progressing", errors.New("1 of 3 replicas are ready")))
	c := m.Conditions()[0]
	fmt.Println(c.Type, c.Status, c.Reason, c.Message)
	// Output: Ready False Progressing 1 of 3 replicas are ready
}

func ExampleGet() {
	db := new(Database)
	db.Metadata.Generation = 2
	db.Status.Conditions = []condition.Condition{{Type: "Ready", Status: condition.True, ObservedGeneration: 1}}

	ready, err := condition.Get(db, "Ready")
	fmt.Println(ready.Status, ready.Message, err)
	// Output: Unknown describes generation 1, but the object is at 2 <nil>
}

func ExampleMachine_Hold() {
	db := new(Database)
	for _, paused := range []bool{false, true} {
		db.Metadata.Generation++
		conditions.Reconcile(db, func(m *condition.Machine) error {
			if paused {
				m.Hold()
				return nil
			}
			m.Report("Deployed", "InvalidSpec", nil)
			m.Report("Deployed", "ApplyFailed", nil)
			return nil
		}, func() error { return nil })

		ready := db.Status.Conditions[0]
		fmt.Println("generation", db.Metadata.Generation, "Ready", ready.Status, "as of", ready.ObservedGeneration)
	}
	// Output:
	// generation 1 Ready True as of 1
	// generation 2 Ready True as of 1
}

func ExampleMachine_Omit() {
	m := condition.MustDefine(
		condition.Definition{Type: "Ready", Reason: "Serving", Needs: []string{"Deployed", "TLSReady"}},
		condition.Definition{Type: "Deployed", Reason: "Applied", Checks: []string{"ApplyFailed"}},
		condition.Definition{Type: "TLSReady", Reason: "Issued", Checks: []string{"NoCertificate"}},
	).NewMachine()
	m.Report("Deployed", "ApplyFailed", nil)
	m.Omit("TLSReady") // TLS is off.
	for _, c := range m.Conditions() {
		fmt.Println(c.Type, c.Status)
	}
	// Output:
	// Ready True
	// Deployed True
}

func ExampleMachine_SetMessage() {
	m := disk.NewMachine()
	m.SetMessage("DiskPressure", "3 of 3 volumes have room")
	m.Report("DiskPressure", "DiskFull", nil)
	fmt.Println(m.Conditions()[0].Message)
	// Output: 3 of 3 volumes have room
}

func ExampleMachine_Err() {
	plugin := disk.NewMachine()
	plugin.Report("DiskPressure", "DiskFull", errors.New("2% free"))

	host := condition.MustDefine(condition.Definition{
		Type: "Plugins", Reason: "Healthy", Checks: []string{"PluginFailed"},
	}).NewMachine()
	host.Report("Plugins", "PluginFailed", plugin.Err())
	c := host.Conditions()[0]
	fmt.Println(c.Status, c.Reason, c.Message)
	// Output: False PluginFailed DiskPressure: 2% free
}

func ExampleAt() {
	route := map[string]any{ // or a *gatewayv1.HTTPRoute
		"metadata": map[string]any{"generation": 4},
		"status": map[string]any{"parents": []any{
			map[string]any{"controllerName": "example.com/gw", "parentRef": map[string]any{"name": "edge"}},
		}},
	}
	accepted := condition.MustDefine(condition.Definition{Type: "Accepted", Reason: "Accepted", Checks: []string{"NoMatchingParent"}})
	patchStatus := func() error { return nil }

	parent := condition.At(route, "status.parents[controllerName=example.com/gw,parentRef.name=edge]")
	accepted.Reconcile(parent, func(m *condition.Machine) error {
		m.Report("Accepted", "NoMatchingParent", nil)
		return nil
	}, patchStatus)

	c, err := condition.Get(parent, "Accepted")
	fmt.Println(c.Status, c.ObservedGeneration, err)
	// Output: True 4 <nil>
}
