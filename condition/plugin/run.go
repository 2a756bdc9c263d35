package plugin

import (
	"context"
	"errors"
	"sync"
	"time"
)

// maxBacklog is how many results may wait for publish before the scripts do too.
const maxBacklog = 1024

// Run runs every rule at once and then at its interval, until ctx is done. A
// rule never overlaps itself, and its timeout starts when its script does.
//
// Scripts run without a shell, each in a process group (on Windows, a job) that
// is killed when the script ends or times out. As process 1, Run also reaps
// that group's orphans, and no other process. Relative paths start at the
// working directory, and standard error is discarded.
//
// Run calls publish on the caller's goroutine: first with the initial status,
// unless skip_initial_status is set, and then after each result. A slow publish
// loses no event. Results queue up for it, and those with no event are merged
// into the next; once 1,024 are waiting, the scripts wait too. It may call the
// Monitor's other methods.
//
// When ctx is done, Run kills the scripts, publishes the results that were in
// already, and returns nil. It is an error to Run a Monitor that is running.
func (m *Monitor) Run(ctx context.Context, publish func(Status)) error {
	switch {
	case m == nil:
		return errNilMonitor
	case ctx == nil || publish == nil:
		return errors.New("plugin: Run needs a context and a publish function")
	case !m.running.CompareAndSwap(false, true):
		return errors.New("plugin: the Monitor is already running")
	}
	defer m.running.Store(false)

	ctx, cancel := context.WithCancel(ctx)
	results := m.startRules(ctx)
	defer func() {
		// Stop the scripts even if publish panics.
		cancel()
		for range results {
		}
	}()

	if !m.config.skipInitialStatus {
		m.mu.Lock()
		initial := m.status(nil)
		m.mu.Unlock()
		publish(initial)
	}
	for r := range results {
		status := m.record(r)
		if len(status.Events) > 0 || len(results) == 0 {
			publish(status)
		}
	}
	return nil
}

// startRules runs the rules until ctx is done. The channel is closed once they
// have all stopped.
func (m *Monitor) startRules(ctx context.Context) <-chan result {
	results := make(chan result, maxBacklog)
	slots := make(chan struct{}, m.config.concurrency)
	var wg sync.WaitGroup
	for i := range m.config.rules {
		wg.Add(1)
		go func() {
			defer wg.Done()
			m.runRule(ctx, i, slots, results)
		}()
	}
	go func() {
		<-ctx.Done()
		wg.Wait()
		close(results)
	}()
	return results
}

func (m *Monitor) runRule(ctx context.Context, i int, slots chan struct{}, results chan<- result) {
	rule := &m.config.rules[i]
	s := script{path: rule.path, args: rule.args, timeout: rule.timeout, confine: confine}
	ticker := time.NewTicker(rule.interval)
	defer ticker.Stop()
	for {
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return
		}
		o, output := s.run(ctx)
		<-slots
		if o == notRun {
			return
		}
		results <- m.newResult(i, o, output)

		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
