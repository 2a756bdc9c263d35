package kube

import (
	"github.com/steady/steady/internal/schema"
)

// statefulSetStrategy models ValidateStatefulSetUpdate, in pkg/apis/apps/validation.
func statefulSetStrategy(t *Table) {
	t.at("apps/v1.StatefulSet").
		immutable("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates").
		flag(schema.DefaultedAsWhole, "spec")
	t.at("apps/v1.StatefulSetSpec").flag(schema.DefaultedAsWhole, "updateStrategy")
	t.at("apps/v1.StatefulSetUpdateStrategy").flag(schema.PresenceMatters, "type").validWhen("rollingUpdate", isRolling)
}
