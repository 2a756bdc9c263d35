package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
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
	t.at("networking/v1.IngressBackend").oneOf("service", "resource")
	t.at("networking/v1.IngressClass").immutable("spec.controller")
	t.at("networking/v1.IngressClassParametersReference").
		defaults(`{"scope": "Cluster"}`).
		validWhen("namespace", is("scope", "Namespace")).
		validWhen("scope", func(m value.Members) bool { return has("namespace")(m) || !is("scope", "Namespace")(m) }).
		needs("kind", "name")

	t.at("networking/v1.IPAddress").immutable("spec.parentRef")
	t.at("networking/v1.ServiceCIDR").immutableWhen(schema.Once(func(e schema.Edit) bool {
		from, to := texts(e.Old.Get("spec", "cidrs")), texts(e.New.Get("spec", "cidrs"))
		return len(to) < len(from) || !slices.Equal(from, to[:len(from)]) // a second family may be appended
	}), "spec.cidrs")
	t.at("networking/v1.ServiceCIDRSpec").ordered("cidrs")

	t.at("discovery/v1.EndpointSlice").unordered("endpoints", "ports").immutable("addressType")
	t.at("discovery/v1.EndpointPort").defaults(`{"name": "", "protocol": "TCP"}`)
	t.at("discovery/v1.EndpointHints").unordered("forZones", "forNodes")
}
