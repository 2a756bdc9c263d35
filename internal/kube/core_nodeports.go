package kube

import (
	"cmp"
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// portUse is a port's number, or its node port's, with its protocol.
type portUse struct {
	number   int64
	protocol string
}

func useOf(port value.Value, field string) portUse {
	number, _ := port.Get(field).Int()
	return portUse{number, cmp.Or(port.Get("protocol").Text(), "TCP")}
}

func needsNodePorts(service value.Value) bool {
	kind, allocate := service.Get("spec", "type").Text(), service.Get("spec", "allocateLoadBalancerNodePorts")
	return kind == "NodePort" || kind == "LoadBalancer" && (!isSet(allocate) || allocate.Bool())
}

// nodePorts counts the ports that have each node port, whatever their protocol.
func nodePorts(service value.Value) map[int64]int {
	counts, ports := map[int64]int{}, service.Get("spec", "ports")
	for i := range ports.Len() {
		if number, _ := ports.Index(i).Get("nodePort").Int(); number != 0 {
			counts[number]++
		}
	}
	return counts
}

// lapsedPorts names the ports that the server keeps only while a Service needs them, before and after.
func lapsedPorts(from, to value.Value) []string {
	hasNodePort := func(port value.Value) bool { return !port.Get("nodePort").IsZero() }
	if (!needsNodePorts(from) || !needsNodePorts(to)) && slices.ContainsFunc(from.Get("spec", "ports").Items(), hasNodePort) {
		return []string{"nodePort"}
	}
	return nil
}

// contestedPorts names the node ports if two are the same: the server gives none back that another port has.
func contestedPorts(to value.Value) []string {
	if to.Get("spec", "ports").Len() < 2 {
		return nil
	}
	for _, count := range nodePorts(to) {
		if count > 1 {
			return []string{"nodePort"}
		}
	}
	return nil
}

// retainFreePorts gives each port that has lost its node port that number back, unless another port has it.
func retainFreePorts(from, to value.Value) value.Value {
	if !needsNodePorts(from) || !needsNodePorts(to) {
		return to
	}
	taken, free := nodePorts(to), map[portUse]value.Value{}
	for _, port := range from.Get("spec", "ports").Items() {
		if number := useOf(port, "nodePort").number; number != 0 && taken[number] == 0 {
			free[useOf(port, "port")] = port.Get("nodePort")
		}
	}
	if len(free) == 0 {
		return to
	}
	ports := to.Get("spec", "ports").Items()
	for i, port := range ports {
		if number, ok := free[useOf(port, "port")]; ok && port.Get("nodePort").IsZero() {
			ports[i] = port.With(number, "nodePort")
		}
	}
	return to.With(to.Get("spec", "ports").WithItems(ports), "spec", "ports")
}

// evictTakenPorts gives up a node port that desired leaves to the server, if it wants that number for another port.
func evictTakenPorts(desired, to value.Value) (rest value.Value, evicted []path.Place) {
	taken, open := map[portUse]bool{}, map[portUse]bool{}
	for _, port := range desired.Get("spec", "ports").Items() {
		if node := useOf(port, "nodePort"); node.number != 0 {
			taken[node] = true
		} else {
			open[useOf(port, "port")] = true
		}
	}
	ports := to.Get("spec", "ports").Items()
	for i, port := range ports {
		if open[useOf(port, "port")] && taken[useOf(port, "nodePort")] {
			ports[i], evicted = without(port, "nodePort"), append(evicted, path.Place("spec.ports").Index(i).Member("nodePort"))
		}
	}
	if evicted == nil {
		return to, nil
	}
	return to.With(to.Get("spec", "ports").WithItems(ports), "spec", "ports"), evicted
}
