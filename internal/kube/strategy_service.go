package kube

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// serviceStrategy models patchAllocatedValues and initIPFamilies, in pkg/registry/core/service/storage,
// dropTypeDependentFields, in pkg/registry/core/service/strategy.go,
// and ValidateServiceUpdate, in pkg/apis/core/validation.
func serviceStrategy(t *Table) {
	t.at("core/v1.ServiceSpec").
		flag(schema.Allocated, "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort").
		edit("clusterIP", func(f *schema.Field) { f.NeverAllocated = "None" }).
		edit("ports", func(f *schema.Field) { f.Type.Unique = "name" }).
		validWhen("loadBalancerSourceRanges", is("type", "LoadBalancer"))
	t.at("core/v1.ServicePort").flag(schema.Allocated, "nodePort")

	both := func(field string, holds func(string) bool) func(schema.Edit) bool {
		return func(e schema.Edit) bool {
			return holds(e.Old.Get("spec", field).Text()) && holds(e.New.Get("spec", field).Text())
		}
	}
	hasAddress := both("type", func(s string) bool { return s != "ExternalName" })
	balanced := both("type", func(s string) bool { return s == "LoadBalancer" })
	local := both("externalTrafficPolicy", func(s string) bool { return s == "Local" })
	// A second address may come and go, but none may be replaced.
	replaced := func(list string) func(schema.Edit) bool {
		return func(e schema.Edit) bool {
			from, to := e.Old.Get("spec", list), e.New.Get("spec", list)
			differs := func(i int) bool { return from.Index(i).Text() != to.Index(i).Text() }
			return hasAddress(e) && (differs(0) || from.Len() > 1 && to.Len() > 1 && differs(1))
		}
	}
	t.at("core/v1.Service").
		strategy(schema.Strategy{PrepareDesired: completeStacks, Reallocated: reallocated, PrepareForUpdate: prepareService}).
		immutableWhen(hasAddress, "spec.clusterIP").
		immutableWhen(replaced("clusterIPs"), "spec.clusterIPs").
		immutableWhen(func(e schema.Edit) bool {
			return replaced("ipFamilies")(e) && e.Old.Get("spec", "clusterIP").Text() != "None"
		}, "spec.ipFamilies").
		immutableWhen(balanced, "spec.loadBalancerClass").
		immutableWhen(func(e schema.Edit) bool { return balanced(e) && local(e) }, "spec.healthCheckNodePort")
}

func isHeadless(spec value.Value) bool {
	return spec.Get("clusterIP").Text() == "None" || spec.Get("clusterIPs").Index(0).Text() == "None"
}

// completeStacks completes a Service that names another number of addresses or families than live has.
// If it names one and asks for both stacks, the server has added the second. Otherwise it means the policy of a new Service.
func completeStacks(desired, live value.Value) (completed value.Value, added bool) {
	spec := desired.Get("spec")
	policy := spec.Get("ipFamilyPolicy").Text()
	if policy == "" && isHeadless(spec) && len(spec.Get("selector").Members(nil)) == 0 {
		policy = "RequireDualStack"
		// That is the default only on creation. Later the server keeps live's policy, and refuses a second family beside it.
		if spec.Get("ipFamilies").Len() == 2 && live.Get("spec", "ipFamilyPolicy").Text() == "SingleStack" {
			return desired.With(value.Of(policy), "spec", "ipFamilyPolicy"), true
		}
	}
	for _, name := range []string{"ipFamilies", "clusterIPs"} {
		want, have := spec.Get(name), live.Get("spec", name)
		if want.Len() != 1 || have.Len() != 2 || policy == "SingleStack" {
			continue
		}
		switch named := want.Index(0).Text(); {
		case named == have.Index(1).Text() && isHeadless(spec) && strings.HasSuffix(policy, "DualStack"):
			// With no address, the families can trade places.
			desired, added = desired.With(want.WithItems([]value.Value{have.Index(1), have.Index(0)}), "spec", name), true
		case named != have.Index(0).Text():
		case policy == "":
			desired, added = desired.With(value.Of("SingleStack"), "spec", "ipFamilyPolicy"), true
		default:
			desired, added = desired.With(have, "spec", name), true
		}
	}
	return desired, added
}

// reallocated names the allocated fields that patchAllocatedValues does not copy from the old Service.
func reallocated(u *schema.Update) (names []string) {
	hasNodePort := func(port value.Value) bool { return !port.Get("nodePort").IsZero() }
	if (!needsNodePorts(u.Old) || !needsNodePorts(u.New)) && slices.ContainsFunc(u.Old.Get("spec", "ports").Items(), hasNodePort) {
		names = append(names, "nodePort")
	}
	if u.Guessed {
		return names // only a record tells a value that the writer has stated from one that the server chose
	}
	if sharesNodePort(u.New) {
		names = append(names, "nodePort")
	}
	if isHeadless(u.New.Get("spec")) {
		names = append(names, "ipFamilies") // with no address to go by, the server takes the cluster's
	}
	return names
}

func prepareService(u *schema.Update) {
	u.New = retainFreePorts(u.Old, u.New)
	evictTakenPorts(u)
	dropTypeDependentFields(u)
	dropSecondStack(u)
	if u.Old.Get("status", "loadBalancer", "ingress").Len() > 0 {
		u.Note(schema.Irreplaceable, "status.loadBalancer.ingress", "a new Service would not get this load balancer's address")
	}
	if spec := u.New.Get("spec"); isHeadless(u.Old.Get("spec")) && spec.Get("clusterIP").IsZero() && !isOfType(spec, "ExternalName") {
		u.Note(schema.Advice, "spec.clusterIP", "the server would accept a write and ignore this: a Service stays headless until it is replaced")
	}
}

func isOfType(spec value.Value, types ...string) bool {
	return slices.Contains(types, spec.Get("type").Text())
}

// dropTypeDependentFields notes what the server clears once a Service has no more use for it.
func dropTypeDependentFields(u *schema.Update) {
	from, to := u.Old.Get("spec"), u.New.Get("spec")
	isBalanced := func(spec value.Value) bool { return isOfType(spec, "LoadBalancer") }
	hasNodePorts := func(spec value.Value) bool { return isOfType(spec, "NodePort", "LoadBalancer") }
	drop := func(needs func(spec value.Value) bool, names ...string) {
		for _, name := range names {
			if needs(from) && !needs(to) && isSet(from.Get(name)) {
				u.Note(schema.Dropped, path.Place("spec").Member(name), "the Service has no more use for it")
			}
		}
	}
	drop(func(spec value.Value) bool { return !isOfType(spec, "ExternalName") },
		"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy")
	drop(isBalanced, "allocateLoadBalancerNodePorts", "loadBalancerClass")
	drop(func(spec value.Value) bool { return isExternallyAccessible(spec.Members(nil)) }, "externalTrafficPolicy")
	drop(func(spec value.Value) bool {
		return isBalanced(spec) && spec.Get("externalTrafficPolicy").Text() == "Local"
	}, "healthCheckNodePort")
	drop(func(spec value.Value) bool { return spec.Get("sessionAffinity").Text() == "ClientIP" }, "sessionAffinityConfig")
	if !hasNodePorts(from) || hasNodePorts(to) {
		return
	}
	for _, port := range from.Get("ports").Items() {
		if use := useOf(port, "port"); !port.Get("nodePort").IsZero() {
			item := path.Place("spec.ports").Match([]string{"port", "protocol"}, []string{strconv.FormatInt(use.number, 10), use.protocol})
			u.Note(schema.Dropped, item.Member("nodePort"), "the Service has no more use for it")
		}
	}
}

// dropSecondStack notes the address and the family that initIPFamilies trims from a Service with a single stack.
func dropSecondStack(u *schema.Update) {
	from, to := u.Old.Get("spec"), u.New.Get("spec")
	if to.Get("ipFamilyPolicy").Text() != "SingleStack" || isOfType(to, "ExternalName") {
		return
	}
	for _, name := range []string{"clusterIPs", "ipFamilies"} {
		if from.Get(name).Len() > 1 && to.Get(name).Len() > 1 {
			u.Note(schema.Dropped, path.Place("spec").Member(name).Index(1), "the Service has a single stack now")
		}
	}
}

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

// sharesNodePort holds if two ports have one node port. The server gives none back that another port has.
func sharesNodePort(service value.Value) bool {
	return service.Get("spec", "ports").Len() > 1 &&
		slices.ContainsFunc(slices.Collect(maps.Values(nodePorts(service))), func(count int) bool { return count > 1 })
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
func evictTakenPorts(u *schema.Update) {
	taken, open := map[portUse]bool{}, map[portUse]bool{}
	for _, port := range u.Desired.Get("spec", "ports").Items() {
		if node := useOf(port, "nodePort"); node.number != 0 {
			taken[node] = true
		} else {
			open[useOf(port, "port")] = true
		}
	}
	ports := u.New.Get("spec", "ports")
	items := ports.Items()
	for i, port := range items {
		if open[useOf(port, "port")] && taken[useOf(port, "nodePort")] {
			items[i] = without(port, "nodePort")
			u.New = u.New.With(ports.WithItems(items), "spec", "ports")
			u.Note(schema.Evicted, path.Place("spec.ports").Index(i).Member("nodePort"), "")
		}
	}
}
