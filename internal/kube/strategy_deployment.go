package kube

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// deploymentStrategy models ValidateDeploymentUpdate and ValidateDeploymentStrategy, in pkg/apis/apps/validation.
func deploymentStrategy(t *Table) {
	t.at("apps/v1.Deployment").
		immutable("spec.selector").
		strategy(schema.Strategy{PrepareForUpdate: validateSelector}).
		lifecycle(rollsOut(func(d value.Value) bool { return !d.Get("spec", "paused").Bool() }))
	t.at("apps/v1.DeploymentStrategy").validWhen("rollingUpdate", isRolling)
}
