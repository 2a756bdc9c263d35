// Command ownership shows two owners that both want one log agent, and how they settle.
//
// The agent's DaemonSet is named after the agent. If its selector comes from whichever owner ran last, each owner
// finds an immutable field wrong and recreates the DaemonSet, for ever. With a selector that comes from the agent's
// identity, and one owner resolved between the two, the DaemonSet is never recreated.
package main

import (
	"fmt"
	"log"
	"maps"
	"time"

	"github.com/steady/steady/selector"
)

var agent = selector.Identity{App: "shipper", Instance: "nodes", Component: "agent"}

// A daemonSet stands for the object in the cluster. It does not exist while it has no selector.
type daemonSet struct {
	selector selector.Labels // immutable
	template selector.Labels
	holder   string // the owner on record
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	// The two owners spell "no reference" differently, but mean one group.
	audit, err := newOwner("audit", "", 2025)
	if err != nil {
		return err
	}
	infra, err := newOwner("infra", "default", 2024)
	if err != nil {
		return err
	}
	owners := []selector.Owner{audit, infra}
	var live daemonSet

	fmt.Printf("DaemonSet %s, with a selector from its owner:\n", agent.Name())
	for range 2 {
		for _, o := range owners {
			fmt.Printf("  %s %s\n", o.ID, reconcileNaively(&live, o))
		}
	}

	fmt.Println("After an upgrade to Resolve and Adopt:")
	if err := settle(&live, owners); err != nil {
		return err
	}
	fmt.Println("After infra is deleted:")
	return settle(&live, owners[:1])
}

func newOwner(id, ref string, year int) (selector.Owner, error) {
	group, err := selector.ParseRef(ref)
	return selector.Owner{ID: id, Ref: group, Created: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)}, err
}

func settle(live *daemonSet, owners []selector.Owner) error {
	for range 2 {
		for _, o := range owners {
			action, err := reconcile(live, o, owners)
			if err != nil {
				return err
			}
			fmt.Printf("  %s %s\n", o.ID, action)
		}
	}
	return nil
}

// reconcileNaively is the mistake.
func reconcileNaively(live *daemonSet, me selector.Owner) string {
	want := selector.Labels{"managed-by": me.ID}
	action := "deletes and recreates it"
	switch {
	case live.selector == nil:
		action = "creates it"
	case maps.Equal(live.selector, want):
		return "has nothing to do"
	}
	*live = daemonSet{selector: want, template: want}
	return action
}

func reconcile(live *daemonSet, me selector.Owner, owners []selector.Owner) (action string, err error) {
	if winner := selector.Resolve(me.Ref, live.holder, owners).Winner; winner != me.ID {
		return "leaves it to " + winner, nil
	}
	if live.selector == nil {
		*live = daemonSet{selector: agent.Selector(), template: agent.Labels(), holder: me.ID}
		return "creates it", nil
	}

	// The live selector stays as it is, whoever wrote it.
	current, err := selector.From(live.selector)
	if err != nil {
		return "", err
	}
	adoption, err := agent.Adopt(current, live.template)
	if err != nil {
		return "", err
	}
	if live.holder == me.ID && maps.Equal(live.template, adoption.Labels) {
		return "has nothing to do", nil
	}
	live.holder, live.template = me.ID, adoption.Labels
	return "takes it over in place, keeping the selector " + current.String(), nil
}
