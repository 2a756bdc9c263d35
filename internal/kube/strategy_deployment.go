package kube

// deploymentStrategy models ValidateDeploymentUpdate and ValidateDeploymentStrategy, in pkg/apis/apps/validation.
func deploymentStrategy(t *Table) {
	t.at("apps/v1.Deployment").immutable("spec.selector")
	t.at("apps/v1.DeploymentStrategy").validWhen("rollingUpdate", isRolling)
}
