package kubesync

import (
	"reflect"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/steady/steady/diff/children"
)

type counters struct{ writes, restarts, refusals, loops *prometheus.CounterVec }

// counted registers the counters on first use, so that a program without a Controller has none.
var counted = sync.OnceValue(func() counters {
	return counters{
		register("steady_writes_total", "Writes and deletions of children."),
		register("steady_restarts_total", "Writes that restarted pods."),
		register("steady_refusals_total", "Children that were refused, once for each pass."),
		register("steady_write_loops_total", "Loops of writes that were reported, to a child or to an owner's status."),
	}
})

func register(name, help string) *prometheus.CounterVec {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"controller", "kind"})
	_ = metrics.Registry.Register(counter) // if the name is taken, this one is not served
	return counter
}

func (c counters) add(controller string, r *Result) {
	for _, step := range r.Plan.Steps {
		switch {
		case step.Action == children.Refuse:
			c.refusals.WithLabelValues(controller, step.Kind).Inc()
		case isWrite(step):
			c.writes.WithLabelValues(controller, step.Kind).Inc()
			if step.Report.Restarts() {
				c.restarts.WithLabelValues(controller, step.Kind).Inc()
			}
		}
	}
	for _, kind := range r.loops {
		c.loops.WithLabelValues(controller, kind).Inc()
	}
}

// nameOf returns the name that a controller has in controller-runtime's own metrics, or "". No method tells it.
func nameOf(c controller.Controller) string {
	if fields := reflect.Indirect(reflect.ValueOf(c)); fields.Kind() == reflect.Struct {
		if name := fields.FieldByName("Name"); name.Kind() == reflect.String {
			return name.String()
		}
	}
	return ""
}
