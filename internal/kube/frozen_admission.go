package kube

// admission curates admissionregistration.k8s.io.
func admission(t *Table) {
	const (
		pkg      = "admissionregistration/v1."
		matching = `{"matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {}}`
	)
	for _, name := range []string{"MutatingWebhook", "ValidatingWebhook"} {
		t.at(pkg + name).
			defaults(matching).
			defaults(`{"failurePolicy": "Fail", "timeoutSeconds": 10}`).
			ordered("admissionReviewVersions").
			unordered("rules")
	}
	t.at(pkg + "MutatingWebhook").defaults(`{"reinvocationPolicy": "Never"}`)
	t.at(pkg + "MutatingWebhookConfiguration").ordered("webhooks")
	t.at(pkg + "ServiceReference").defaults(`{"port": 443}`)
	for _, name := range []string{"RuleWithOperations", "NamedRuleWithOperations"} {
		t.at(pkg+name).defaults(`{"scope": "*"}`).unordered("operations", "apiGroups", "apiVersions", "resources")
	}
	t.at(pkg + "NamedRuleWithOperations").unordered("resourceNames")

	t.at(pkg+"MatchResources").defaults(matching).unordered("resourceRules", "excludeResourceRules")
	// A variable may use earlier ones, and the first failed validation gives the message.
	t.at(pkg+"ValidatingAdmissionPolicySpec").defaults(`{"failurePolicy": "Fail"}`).
		ordered("variables", "validations").unordered("auditAnnotations")
	t.at(pkg+"MutatingAdmissionPolicySpec").defaults(`{"failurePolicy": "Fail"}`).ordered("variables", "mutations")
}
