package kubesync

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/steady/steady/diff/children"
)

// counters count by the kind of a child.
type counters struct{ writes, restarts, refusals, loops *prometheus.CounterVec }

var allCounters = sync.OnceValue(func() counters {
	return counters{
		register("steady_writes_total", "Children that were created, changed or deleted."),
		register("steady_restarts_total", "Writes that restarted pods."),
		register("steady_refusals_total", "Passes over a child that ended in a refusal."),
		register("steady_write_loops_total", "Loops of writes that were reported."),
	}
})

func register(name, help string) *prometheus.CounterVec {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"controller", "kind"})
	_ = metrics.Registry.Register(counter) // if the name is taken, this one is not served
	return counter
}

func metricsFor(controller string) counters {
	all, label := allCounters(), prometheus.Labels{"controller": controller}
	return counters{all.writes.MustCurryWith(label), all.restarts.MustCurryWith(label), all.refusals.MustCurryWith(label), all.loops.MustCurryWith(label)}
}

func (c counters) count(r *Result) {
	for _, step := range r.Plan.Steps {
		switch {
		case step.Action == children.Refuse:
			c.refusals.WithLabelValues(step.Kind).Inc()
		case isWrite(step):
			c.writes.WithLabelValues(step.Kind).Inc()
			if step.Report.Restarts() {
				c.restarts.WithLabelValues(step.Kind).Inc()
			}
		}
	}
	for _, kind := range r.loops {
		c.loops.WithLabelValues(kind).Inc()
	}
}
