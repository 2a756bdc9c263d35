package kube

import (
	"github.com/steady/steady/internal/value"
)

// networking curates networking.k8s.io and discovery.k8s.io.
func networking(t *Table) {
	t.at("networking/v1.NetworkPolicySpec").
		defaults(`{"policyTypes": ["Ingress"]}`).
		defaultWhen("policyTypes", `["Ingress", "Egress"]`, func(m value.Members) bool { return m.Get("egress").Len() > 0 }).
		unordered("ingress", "egress", "policyTypes")
	t.at("networking/v1.NetworkPolicyIngressRule").unordered("from", "ports")
	t.at("networking/v1.NetworkPolicyEgressRule").unordered("to", "ports")
	t.at("networking/v1.NetworkPolicyPort").defaults(`{"protocol": "TCP"}`)
	t.at("networking/v1.IPBlock").unordered("except")

	// Which of two overlapping paths wins is up to the ingress controller.
	t.at("networking/v1.IngressSpec").ordered("rules")
	t.at("networking/v1.HTTPIngressRuleValue").ordered("paths")
	t.at("networking/v1.IngressTLS").unordered("hosts")
	t.at("networking/v1.IngressClassParametersReference").defaults(`{"scope": "Cluster"}`)
	t.at("networking/v1.ServiceCIDRSpec").ordered("cidrs")

	t.at("discovery/v1.EndpointSlice").unordered("endpoints", "ports")
	t.at("discovery/v1.EndpointPort").defaults(`{"name": "", "protocol": "TCP"}`)
	t.at("discovery/v1.EndpointHints").unordered("forZones", "forNodes")
}
