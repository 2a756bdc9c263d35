package kube

import (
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
	// A second address family may come and go; the first may not.
	primaryChanges := func(list string) func(schema.Edit) bool {
		return func(e schema.Edit) bool {
			return hasAddress(e) && e.Old.Get("spec", list).Index(0).Text() != e.New.Get("spec", list).Index(0).Text()
		}
	}
	t.at("core/v1.Service").
		immutableWhen(hasAddress, "spec.clusterIP").
		immutableWhen(primaryChanges("clusterIPs"), "spec.clusterIPs").
		immutableWhen(func(e schema.Edit) bool {
			return primaryChanges("ipFamilies")(e) && e.Old.Get("spec", "clusterIP").Text() != "None"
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
