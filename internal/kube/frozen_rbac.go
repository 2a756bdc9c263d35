package kube

func rbac(t *Table) {
	const group = `"rbac.authorization.k8s.io"`

	t.at("rbac/v1.Role").unordered("rules")
	t.at("rbac/v1.ClusterRole").unordered("rules")
	t.at("rbac/v1.PolicyRule").unordered("verbs", "apiGroups", "resources", "resourceNames", "nonResourceURLs")
	t.at("rbac/v1.AggregationRule").unordered("clusterRoleSelectors")

	t.at("rbac/v1.RoleBinding").unordered("subjects")
	t.at("rbac/v1.ClusterRoleBinding").unordered("subjects")
	t.at("rbac/v1.RoleRef").defaults(`{"apiGroup": ` + group + `}`)
	t.at("rbac/v1.Subject").defaultWhen("apiGroup", group, is("kind", "User", "Group"))
}
