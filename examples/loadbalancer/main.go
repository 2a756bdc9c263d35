// Command loadbalancer shows a node agent that restarts nginx and keepalived for nothing, and the cure.
//
// The agent learns of its machines in a new order on every pass. That shuffles the servers of an upstream, which is
// no change: a Text rule sees through it. It also makes another machine keepalived's MASTER, which is a real change
// that no rule may hide: the agent has to choose before it renders.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

const passes = 100

var machines = []string{"192.0.2.9", "192.0.2.10", "192.0.2.82", "192.0.2.94"}

var byMeaning = normalize.MustCompile(
	normalize.Text("nginx", config.Nginx),
	normalize.Text("keepalived", config.Keepalived),
)

func main() {
	fmt.Printf("Restarts in %d passes over the same machines:\n", passes)
	for _, a := range []agent{
		{name: "compared as strings", render: renderAsFound},
		{name: "with Text", render: renderAsFound, rule: byMeaning},
		{name: "with Text, Natural and Leader", render: new(cluster).render, rule: byMeaning},
	} {
		restarts, err := a.run(shuffles(machines, passes+1))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("  %-30s nginx %2d, keepalived %2d\n", a.name, restarts["nginx"], restarts["keepalived"])
	}
}

// An agent keeps the files of one machine up to date.
type agent struct {
	name   string
	render func(machines []string) files
	rule   normalize.Rule
}

// run starts the services for the first list of machines, and counts the restarts that the others cause.
func (a agent) run(found [][]string) (restarts map[string]int, err error) {
	restarts = map[string]int{}
	onDisk := a.render(found[0])
	for _, machines := range found[1:] {
		for service, text := range a.render(machines) {
			same, err := diff.Equal(files{service: onDisk[service]}, files{service: text}, a.rule)
			if err != nil {
				return nil, fmt.Errorf("comparing the file of %s: %w", service, err)
			}
			if !same {
				onDisk[service] = text // the original, not the canonical text
				restarts[service]++
			}
		}
	}
	return restarts, nil
}

// shuffles stands for n rounds of goroutines that each report one machine. It is seeded, so the output is fixed.
func shuffles(machines []string, n int) [][]string {
	random := rand.New(rand.NewPCG(1, 2))
	rounds := make([][]string, n)
	for i := range rounds {
		round := slices.Clone(machines)
		random.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		rounds[i] = round
	}
	return rounds
}
