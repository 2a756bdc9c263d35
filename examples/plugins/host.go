package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/condition"
)

// database stands in for a custom resource, which would embed metav1.ObjectMeta
// and declare []metav1.Condition.
type database struct {
	Status struct {
		Conditions []condition.Condition `json:"conditions"`
	} `json:"status"`
}

// A plugin keeps its Machine between passes, so it can count failures and notice
// silence. A real operator has one for each database, and calls Restore when it makes it.
type plugin struct {
	*condition.Machine
	definitions []condition.Definition
}

// The host knows nothing of its plugins' types or reasons.
var (
	hostDefinitions = []condition.Definition{
		{Type: "Ready", Reason: "Serving", Needs: []string{"Backups"}},
		{Type: "Backups", Reason: "PluginsHealthy", Checks: []string{"PluginFailed"}},
	}
	conditions = condition.MustDefine(hostDefinitions...)
)

type host struct {
	plugins     []*plugin
	uninstalled []string // their condition types
}

// install refuses a plugin that defines a type which the host or another plugin
// has, since the one that is applied last would hide the other.
func (h *host) install(p *plugin) error {
	all := slices.Concat(p.definitions, hostDefinitions)
	for _, other := range h.plugins {
		all = append(all, other.definitions...)
	}
	if _, err := condition.Define(all...); err != nil {
		return err
	}
	h.plugins = append(h.plugins, p)
	for _, d := range p.definitions {
		h.uninstalled = slices.DeleteFunc(h.uninstalled, func(t string) bool { return t == d.Type })
	}
	return nil
}

func (h *host) uninstall(p *plugin) {
	h.plugins = slices.DeleteFunc(h.plugins, func(other *plugin) bool { return other == p })
	for _, d := range p.definitions {
		h.uninstalled = append(h.uninstalled, d.Type)
	}
}

// reconcile must also run from time to time when nothing has changed, to notice a silent plugin.
func (h *host) reconcile(db *database, patchStatus func() error) error {
	_, err := conditions.Reconcile(db, func(m *condition.Machine) error {
		var results []error
		for _, p := range h.plugins {
			_, err := p.Apply(db)
			results = append(results, err, p.Err())
		}
		// Reconcile returns any error of these three.
		_, _ = m.Report("Backups", "PluginFailed", errors.Join(results...))
		_ = m.SetMessage("Backups", fmt.Sprintf("%d installed", len(h.plugins)))
		_ = m.Omit(h.uninstalled...)
		return nil
	}, patchStatus)
	return err
}
