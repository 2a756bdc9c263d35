package plugin

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/steady/steady/condition"
)

var errNilMonitor = errors.New("plugin: the Monitor is nil; make one with Load")

// Event is a transition of a condition, or a temporary rule's result other than
// ok.
type Event struct {
	// Warning is set for a condition that is now True, and for a temporary rule.
	Warning bool
	// Condition is the condition's type; it is empty for a temporary rule.
	Condition string
	// Reason and Message are the condition's new ones, or the temporary rule's
	// reason and output. Message may hold control characters: print it with %q.
	Reason, Message string
	// Time is when the result came in.
	Time time.Time
}

// Status is the state of a [Monitor] after a result. It shares no memory with
// the Monitor or with another Status.
type Status struct {
	// Source is the source named in the configuration.
	Source string
	// Conditions are in the order of the configuration. With skip_initial_status,
	// one that has been neither restored nor decided by its rules is left out.
	Conditions []condition.Condition
	// Events are what this result caused.
	Events []Event
}

// Monitor holds one configuration and the state of its conditions. It is safe
// for concurrent use. The zero Monitor has no rules.
type Monitor struct {
	config  config
	running atomic.Bool

	mu       sync.Mutex
	now      time.Time  // the trackers' clock: the time of what is being recorded
	trackers []*tracker // by position in config.conditions
}

// Load reads a configuration of node-problem-detector's custom plugin monitor,
// and fills in the same defaults. It takes up to 1 MiB of JSON, in UTF-8 or in
// UTF-16 with a byte order mark. A list may have 1,000 items. An error names the
// key, or the line and column, and the cause. Scripts need not exist yet.
func Load(r io.Reader) (*Monitor, error) {
	c, err := readConfig(r)
	if err != nil {
		return nil, fmt.Errorf("plugin: %w", err)
	}
	m := &Monitor{config: c, now: time.Now()}
	for i := range c.conditions {
		t, err := newTracker(&c, i, func() time.Time { return m.now })
		if err != nil {
			return nil, fmt.Errorf("plugin: conditions[%d]: %w", i, err)
		}
		m.trackers = append(m.trackers, t)
	}
	return m, nil
}

// Warnings lists what [Load] passed over, such as unknown keys, one line each.
func (m *Monitor) Warnings() []string {
	if m == nil {
		return nil
	}
	return slices.Clone(m.config.warnings)
}

// Restore takes up the conditions stored in source, a node or a slice of
// conditions, as [condition.Machine.Restore] does. Call it before [Monitor.Run],
// so that a restart does not announce a problem as solved.
func (m *Monitor) Restore(source any) error {
	if m == nil {
		return errNilMonitor
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now = time.Now()
	for _, t := range m.trackers {
		if err := t.restore(source); err != nil {
			return fmt.Errorf("plugin: %w", err)
		}
	}
	return nil
}

// Apply writes the conditions into target, a pointer to a node or to a slice of
// conditions, as [condition.Machine.Apply] does. A condition that is only assumed
// healthy never replaces a stored one, and with skip_initial_status it is not
// written at all.
func (m *Monitor) Apply(target any) (changed bool, err error) {
	if m == nil {
		return false, errNilMonitor
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, t := range m.trackers {
		if !t.known {
			stored, err := condition.Get(target, t.conditionType)
			if err != nil {
				return changed, fmt.Errorf("plugin: %w", err)
			}
			if stored != t.absent || m.config.skipInitialStatus {
				continue
			}
		}
		wrote, err := t.machine.Apply(target)
		changed = changed || wrote
		if err != nil {
			return changed, fmt.Errorf("plugin: %w", err)
		}
	}
	return changed, nil
}

// Observe records a result obtained elsewhere, for the rule at that position in
// the configuration. The exit code is read as a script's would be, and the output
// is the message. The Status goes to the caller alone, not to [Monitor.Run]'s
// publish.
func (m *Monitor) Observe(rule, exitCode int, output string) (Status, error) {
	if m == nil {
		return Status{}, errNilMonitor
	}
	if rule < 0 || rule >= len(m.config.rules) {
		return Status{}, fmt.Errorf("plugin: there is no rules[%d]; the configuration has %d", rule, len(m.config.rules))
	}
	return m.record(m.newResult(rule, outcomeOf(exitCode), output)), nil
}

func (m *Monitor) newResult(rule int, o outcome, output string) result {
	return result{rule: rule, outcome: o, output: message(output, m.config.maxOutput), time: time.Now()}
}

func (m *Monitor) record(r result) Status {
	rule := &m.config.rules[r.rule]
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now = r.time
	var events []Event
	switch {
	case rule.condition != temporary:
		for _, t := range m.trackers[rule.condition].record(r, rule.reason) {
			events = append(events, Event{
				Warning:   t.To.Status == condition.True,
				Condition: t.To.Type,
				Reason:    t.To.Reason,
				Message:   t.To.Message,
				Time:      r.time,
			})
		}
	case r.outcome != ok:
		events = []Event{{Warning: true, Reason: rule.reason, Message: r.output, Time: r.time}}
	}
	return m.status(events)
}

// status needs m.mu to be held.
func (m *Monitor) status(events []Event) Status {
	s := Status{Source: m.config.source, Events: events}
	for _, t := range m.trackers {
		if !m.config.skipInitialStatus || t.known {
			s.Conditions = append(s.Conditions, t.current())
		}
	}
	return s
}
