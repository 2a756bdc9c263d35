// Plugins is a database operator with two backup plugins. Each plugin has its own
// conditions and thresholds, and the host's Ready needs them all. One plugin
// fails, recovers and is uninstalled.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/steady/steady/condition"
)

// database stands in for a custom resource, which would embed metav1.ObjectMeta
// and declare []metav1.Condition.
type database struct {
	Status struct {
		Conditions []condition.Condition `json:"conditions"`
	} `json:"status"`
}

// plugin keeps its Machine between passes, so it can count failures. A real
// operator has one for each database, and calls Restore when it makes it.
type plugin struct {
	*condition.Machine
	conditionType string
	probe         func() error
}

func newPlugin(conditionType string, failAfter, recoverAfter int, probe func() error) *plugin {
	set := condition.MustDefine(condition.Definition{
		Type: conditionType, Reason: "Reachable", Checks: []string{"Unreachable"},
		FailAfter: failAfter, RecoverAfter: recoverAfter,
	})
	return &plugin{set.NewMachine(), conditionType, probe}
}

func (p *plugin) check() error {
	_, err := p.Report(p.conditionType, "Unreachable", p.probe())
	return err
}

// The host knows nothing of its plugins' types or reasons.
var conditions = condition.MustDefine(
	condition.Definition{Type: "Ready", Reason: "Serving", Needs: []string{"Backups"}},
	condition.Definition{Type: "Backups", Reason: "PluginsHealthy", Checks: []string{"PluginFailed"}},
)

type host struct {
	plugins     []*plugin
	uninstalled []string // their condition types
}

func (h *host) reconcile(db *database, updateStatus func() error) error {
	_, err := conditions.Reconcile(db, func(m *condition.Machine) error {
		var results []error
		for _, p := range h.plugins {
			if err := p.check(); err != nil {
				return err
			}
			if _, err := p.Apply(db); err != nil {
				return err
			}
			results = append(results, p.Err())
		}
		// Reconcile returns any error of these three.
		_, _ = m.Report("Backups", "PluginFailed", errors.Join(results...))
		_ = m.SetMessage("Backups", fmt.Sprintf("%d installed", len(h.plugins)))
		_ = m.Omit(h.uninstalled...)
		return nil
	}, updateStatus)
	return err
}

func main() {
	var bucket error
	s3 := newPlugin("S3Backup", 2, 2, func() error { return bucket })
	disk := newPlugin("DiskBackup", 1, 1, func() error { return nil })
	h, db := &host{plugins: []*plugin{s3, disk}}, new(database)

	pass := func(title string) {
		fmt.Println(title)
		err := h.reconcile(db, func() error {
			for _, c := range db.Status.Conditions {
				fmt.Printf("  %-10s %-5s %-14s %q\n", c.Type, c.Status, c.Reason, c.Message)
			}
			return nil
		})
		if err != nil {
			log.Fatal(err)
		}
	}

	pass("Both plugins work.")
	bucket = errors.New("the bucket does not answer")
	pass("S3 fails once: nothing is written.")
	pass("S3 fails again.")
	bucket = nil
	pass("S3 answers once: nothing is written.")
	pass("S3 answers again.")
	h.plugins, h.uninstalled = []*plugin{disk}, []string{s3.conditionType}
	pass("S3 is uninstalled.")
}
