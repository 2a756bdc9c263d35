package kube

import (
	"github.com/steady/steady/internal/value"
)

// services curates Service, Endpoints and EndpointSlice.
func services(t *Table) {
	t.at("core/v1.ServiceSpec").
		defaults(`{"type": "ClusterIP", "sessionAffinity": "None"}`).
		defaultWhen("sessionAffinityConfig", `{}`, is("sessionAffinity", "ClientIP")).
		defaultWhen("internalTrafficPolicy", `"Cluster"`, is("type", "", "ClusterIP", "NodePort", "LoadBalancer")).
		defaultWhen("externalTrafficPolicy", `"Cluster"`, isExternallyAccessible).
		defaultWhen("allocateLoadBalancerNodePorts", `true`, is("type", "LoadBalancer")).
		ordered("clusterIPs", "ipFamilies").
		unordered("externalIPs", "loadBalancerSourceRanges").
		rewrite(dropUnusedServiceFields)
	t.at("core/v1.SessionAffinityConfig").defaults(`{"clientIP": {}}`)
	t.at("core/v1.ClientIPConfig").defaults(`{"timeoutSeconds": 10800}`)
	t.at("core/v1.ServicePort").defaultIf("targetPort", sibling("port"))

	t.at("core/v1.Endpoints").unordered("subsets")
	t.at("core/v1.EndpointSubset").unordered("addresses", "notReadyAddresses", "ports")
	t.at("core/v1.EndpointPort").defaults(`{"protocol": "TCP"}`)
	t.at("discovery/v1.Endpoint").firstCounts("addresses") // kube-proxy uses no other
}

func isExternallyAccessible(spec value.Members) bool {
	return is("type", "NodePort", "LoadBalancer")(spec) || is("type", "", "ClusterIP")(spec) && spec.Get("externalIPs").Len() > 0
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
