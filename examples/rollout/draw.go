package main

import (
	"fmt"
	"strings"

	"github.com/steady/steady/rollout"
)

const legend = ". waiting   > updating   ~ soaking   # done   X failed   o offline   = paused"

var symbols = map[rollout.Reason]string{
	rollout.ReasonWaiting:  ".",
	rollout.ReasonUpdate:   ">",
	rollout.ReasonUpdating: ">",
	rollout.ReasonSoaking:  "~",
	rollout.ReasonDone:     "#",
	rollout.ReasonFailed:   "X",
	rollout.ReasonOffline:  "o",
	rollout.ReasonPaused:   "=",
}

// draw returns one row of the timeline: each partition, with a symbol for each of its targets.
func draw(plan rollout.Plan) string {
	cells := map[string]string{}
	for _, d := range plan.Targets {
		cells[d.Partition] += symbols[d.Reason]
	}
	var row strings.Builder
	for _, p := range plan.Partitions {
		if cells[p.Name] != "" {
			fmt.Fprintf(&row, " %s [%s] ", p.Name, cells[p.Name])
		}
	}
	return row.String() + " " + string(plan.Phase)
}

func indent(text string) string {
	const margin = "         "
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin)
}
