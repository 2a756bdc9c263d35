// Minimal is the smallest whole plugin host, as docs/conditions.md shows it.
package main

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/steady/steady/condition"
)

var (
	ready      = condition.Definition{Type: "Ready", Reason: "Serving", Checks: []string{"PluginFailed"}}
	conditions = condition.MustDefine(ready)
)

type host struct {
	defined []condition.Definition
	plugins []*condition.Machine
}

// install returns the Machine to which a plugin reports.
func (h *host) install(d condition.Definition) (*condition.Machine, error) {
	all := append(slices.Clone(h.defined), d)
	if _, err := condition.Define(all...); err != nil {
		return nil, err // The type is taken or invalid.
	}
	set, err := condition.Define(d)
	if err != nil {
		return nil, err
	}
	m := set.NewMachine()
	h.defined, h.plugins = all, append(h.plugins, m)
	return m, nil
}

func (h *host) reconcile(object any, write func() error) error {
	_, err := conditions.Reconcile(object, func(m *condition.Machine) error {
		var results []error
		for _, plugin := range h.plugins {
			_, err := plugin.Apply(object)
			results = append(results, err, plugin.Err())
		}
		_, err := m.Report("Ready", "PluginFailed", errors.Join(results...))
		return err
	}, write)
	return err
}

func main() {
	h := &host{defined: []condition.Definition{ready}}
	backup, err := h.install(condition.Definition{
		Type: "Backup", Reason: "Reachable", Checks: []string{"Unreachable"},
		FailAfter: 2, StaleAfter: time.Minute,
	})
	if err != nil {
		log.Fatal(err)
	}

	db, down := map[string]any{}, errors.New("no answer") // db stands in for your custom resource.
	for pass, result := range []error{nil, down, down} {
		_, _ = backup.Report("Backup", "Unreachable", result)
		err := h.reconcile(db, func() error {
			c, err := condition.Get(db, "Ready")
			fmt.Printf("pass %d writes Ready=%s %s %q\n", pass, c.Status, c.Reason, c.Message)
			return err
		})
		if err != nil {
			log.Fatal(err)
		}
	}
}
