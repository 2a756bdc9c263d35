package kube

import (
	"iter"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// partialOrders curates the lists in which only some items must keep their order.
func partialOrders(t *Table) {
	for _, name := range []string{"core/v1.Container", "core/v1.EphemeralContainer"} {
		t.at(name).edit("env", func(f *schema.Field) { RefinePodOrder("env", f.Type) })
	}
}

// sets curates the lists whose order has since been found to mean nothing.
func sets(t *Table) {
	t.at("resource/v1.Device").unordered("taints")
}

// RefinePodOrder adds to [KeepPodOrder] what has been learned since.
func RefinePodOrder(name string, list *schema.Type) {
	if name == "env" && list != nil && list.OrderedIf != nil {
		list.Follows = envFollows
	}
}

// envFollows models makeEnvironmentVariables, in pkg/kubelet, where $(A) is the latest A so far. So a reference stays
// behind the A before it, and ahead of the next, without which it is the A of envFrom or of a Service, or plain text.
// Variables of one name keep their order, since the last wins.
func envFollows(env []value.Value) [][]int {
	follows := make([][]int, len(env))
	latest, readers := make(map[string]int, len(env)), map[string][]int{}
	for i, variable := range env {
		name := variable.Get("name").Text()
		follows[i] = readers[name]
		delete(readers, name)
		if j, ok := latest[name]; ok {
			follows[i] = append(follows[i], j)
		}
		for used := range references(variable.Get("value").Text()) {
			if j, ok := latest[used]; ok {
				follows[i] = append(follows[i], j)
			}
			readers[used] = append(readers[used], i)
		}
		latest[name] = i
	}
	return follows
}

// references yields the names that the kubelet looks up in a value. $$ is a dollar sign, so $$(A) refers to nothing.
func references(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, _ := strings.Cut(text, "$")
			if rest == "" {
				return
			}
			if text = rest[1:]; rest[0] != '(' {
				continue
			}
			name, rest, closed := strings.Cut(text, ")")
			if text = rest; !closed || !yield(name) {
				return
			}
		}
	}
}
