package kube

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// daemonSetStrategy models ValidateDaemonSetUpdate, in pkg/apis/apps/validation.
func daemonSetStrategy(t *Table) {
	t.at("apps/v1.DaemonSet").
		immutable("spec.selector").
		strategy(schema.Strategy{PrepareForUpdate: func(u *schema.Update) {
			evictZeroUnavailable(u)
			validateSelector(u)
		}}).
		lifecycle(rollsOut(rollsUnlessOnDelete))
}

// evictZeroUnavailable removes a maxUnavailable of zero where nothing may surge either,
// which ValidateRollingUpdateDaemonSet refuses. OnDelete leaves one behind.
func evictZeroUnavailable(u *schema.Update) {
	names := []string{"spec", "updateStrategy", "rollingUpdate", "maxUnavailable"}
	isNone := func(limit value.Value) bool { return limit.IsZero() || limit.Text() == "0%" }
	strategy, unavailable := u.New.Get("spec", "updateStrategy"), u.New.Get(names...)
	isLeftover := isSet(unavailable) && !isSet(u.Desired.Get(names...))
	stalls := isNone(unavailable) && isNone(strategy.Get("rollingUpdate", "maxSurge"))
	if isLeftover && stalls && strategy.Get("type").Text() != "OnDelete" {
		u.New = without(u.New, names...)
		u.Note(schema.Evicted, "spec.updateStrategy.rollingUpdate.maxUnavailable", "")
	}
}
