package kube

// cluster curates the groups that have a kind or two: scheduling, node, certificates and flowcontrol.
func cluster(t *Table) {
	t.at("scheduling/v1.PriorityClass").defaults(`{"preemptionPolicy": "PreemptLowerPriority"}`)
	t.at("node/v1.Scheduling").unorderedUnless("tolerations", tolerationsCompete)
	t.at("certificates/v1.CertificateSigningRequestSpec").unordered("usages", "groups")

	const flow = "flowcontrol/v1."
	t.at(flow + "FlowSchemaSpec").defaults(`{"matchingPrecedence": 1000}`).unordered("rules")
	t.at(flow+"PolicyRulesWithSubjects").unordered("subjects", "resourceRules", "nonResourceRules")
	t.at(flow + "LimitedPriorityLevelConfiguration").defaults(`{"nominalConcurrencyShares": 30, "lendablePercent": 0}`)
	t.at(flow + "ExemptPriorityLevelConfiguration").defaults(`{"nominalConcurrencyShares": 0, "lendablePercent": 0}`)
	t.at(flow + "QueuingConfiguration").defaults(`{"queues": 64, "handSize": 8, "queueLengthLimit": 50}`)
}
