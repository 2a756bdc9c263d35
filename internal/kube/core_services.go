package kube

import (
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// services curates Service and Endpoints.
func services(t *Table) {
	external := func(m value.Members) bool {
		return is("type", "NodePort", "LoadBalancer")(m) || is("type", "", "ClusterIP")(m) && m.Get("externalIPs").Len() > 0
	}
	spec := t.at("core/v1.ServiceSpec").
		defaults(`{"type": "ClusterIP", "sessionAffinity": "None"}`).
		defaultWhen("sessionAffinityConfig", `{}`, is("sessionAffinity", "ClientIP")).
		defaultWhen("internalTrafficPolicy", `"Cluster"`, is("type", "", "ClusterIP", "NodePort", "LoadBalancer")).
		defaultWhen("externalTrafficPolicy", `"Cluster"`, external).
		defaultWhen("allocateLoadBalancerNodePorts", `true`, is("type", "LoadBalancer")).
		flag(schema.Allocated, "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort").
		ordered("clusterIPs", "ipFamilies").
		unordered("externalIPs", "loadBalancerSourceRanges").
		validWhen("loadBalancerSourceRanges", is("type", "LoadBalancer")).
		rewrite(dropUnusedServiceFields)
	spec.field("ports").Type.Unique = "name"
	t.at("core/v1.SessionAffinityConfig").defaults(`{"clientIP": {}}`)
	t.at("core/v1.ClientIPConfig").defaults(`{"timeoutSeconds": 10800}`)
	t.at("core/v1.ServicePort").defaultIf("targetPort", sibling("port")).flag(schema.Allocated, "nodePort")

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
	service := t.at("core/v1.Service")
	service.t.Resource.Complete, service.t.Resource.Lapsed = completeStacks, lapsedPorts
	service.t.Resource.Contested, service.t.Resource.Retain = chosenAnew, retainFreePorts
	service.t.Resource.Evict = evictTakenPorts
	service.
		immutableWhen(hasAddress, "spec.clusterIP").
		immutableWhen(replaced("clusterIPs"), "spec.clusterIPs").
		immutableWhen(func(e schema.Edit) bool {
			return replaced("ipFamilies")(e) && e.Old.Get("spec", "clusterIP").Text() != "None"
		}, "spec.ipFamilies").
		immutableWhen(balanced, "spec.loadBalancerClass").
		immutableWhen(func(e schema.Edit) bool { return balanced(e) && local(e) }, "spec.healthCheckNodePort")

	t.at("core/v1.Endpoints").unordered("subsets")
	t.at("core/v1.EndpointSubset").unordered("addresses", "notReadyAddresses", "ports")
	t.at("core/v1.EndpointPort").defaults(`{"protocol": "TCP"}`)
}

// dropUnusedServiceFields removes what the server clears.
func dropUnusedServiceFields(m value.Members) value.Members {
	if is("sessionAffinity", "", "None")(m) {
		m = m.Delete("sessionAffinityConfig")
	}
	if is("type", "ExternalName")(m) {
		m = m.Delete("internalTrafficPolicy")
	}
	return m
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

// chosenAnew names what the server may not give back. With no address to go by, it takes the families from the cluster.
func chosenAnew(to value.Value) []string {
	names := contestedPorts(to)
	if isHeadless(to.Get("spec")) {
		names = append(names, "ipFamilies")
	}
	return names
}

func isHeadless(spec value.Value) bool {
	return spec.Get("clusterIP").Text() == "None" || spec.Get("clusterIPs").Index(0).Text() == "None"
}
