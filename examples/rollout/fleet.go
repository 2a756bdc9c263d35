package main

import (
	"slices"
	"time"

	"github.com/steady/steady/rollout"
)

const (
	offlineDevice = "shop-1"
	brokenDevice  = "shop-3"
)

func newFleet() []rollout.Target {
	var fleet []rollout.Target
	for _, name := range []string{"canary", "shop-1", "shop-2", "shop-3", "shop-4", "shop-5", "depot-1", "depot-2", "depot-3"} {
		fleet = append(fleet, rollout.Target{Name: name, Assigned: "v1", Applied: "v1", Ready: true, Offline: name == offlineDevice})
	}
	return fleet
}

// report plays the devices: each applies what it was handed, and all but the broken one become ready on it.
func report(fleet []rollout.Target, now time.Time) {
	for i := range fleet {
		t := &fleet[i]
		if t.Offline || t.Applied == t.Assigned {
			continue
		}
		t.Applied, t.ReadyAt = t.Assigned, now
		if t.Name == brokenDevice {
			t.Ready, t.Message = false, `secret "db" not found`
		}
	}
}

func find(fleet []rollout.Target, name string) *rollout.Target {
	return &fleet[slices.IndexFunc(fleet, func(t rollout.Target) bool { return t.Name == name })]
}
