package kube

import "github.com/steady/steady/internal/schema"

// cluster curates the groups that have a kind or two: policy, scheduling, node, certificates and flowcontrol.
func cluster(t *Table) {
	t.at("policy/v1.PodDisruptionBudgetSpec").atMostOneOf("minAvailable", "maxUnavailable")

	t.at("scheduling/v1.PriorityClass").
		defaults(`{"preemptionPolicy": "PreemptLowerPriority"}`).
		immutable("value", "preemptionPolicy")

	t.at("node/v1.RuntimeClass").immutable("handler")
	t.at("node/v1.Scheduling").unorderedUnless("tolerations", tolerationsCompete)

	t.at("certificates/v1.CertificateSigningRequest").flag(schema.Untracked, "spec").immutable("spec")
	t.at("certificates/v1.CertificateSigningRequestSpec").
		flag(schema.ReadOnly, "username", "uid", "groups", "extra").
		unordered("usages", "groups")
	t.at("certificates/v1.ClusterTrustBundle").immutable("spec.signerName")
	t.at("certificates/v1.PodCertificateRequest").immutable("spec")

	const flow = "flowcontrol/v1."
	t.at(flow + "FlowSchemaSpec").defaults(`{"matchingPrecedence": 1000}`).unordered("rules")
	t.at(flow + "FlowDistinguisherMethod").needs("type")
	t.at(flow+"PolicyRulesWithSubjects").unordered("subjects", "resourceRules", "nonResourceRules")
	t.at(flow+"PriorityLevelConfigurationSpec").atMostOneOf("limited", "exempt")
	t.at(flow + "LimitedPriorityLevelConfiguration").defaults(`{"nominalConcurrencyShares": 30, "lendablePercent": 0}`)
	t.at(flow + "ExemptPriorityLevelConfiguration").defaults(`{"nominalConcurrencyShares": 0, "lendablePercent": 0}`)
	t.at(flow+"LimitResponse").validWhen("queuing", is("type", "Queue"))
	t.at(flow + "QueuingConfiguration").defaults(`{"queues": 64, "handSize": 8, "queueLengthLimit": 50}`)
}
