package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// killGrace is how long a killed script gets to go. One that is stuck in the
// kernel, say on a dead network file system, takes longer.
const killGrace = time.Second

// script runs one rule's program, one run at a time.
type script struct {
	path    string
	args    []string
	timeout time.Duration
	confine func(*os.Process) (kill func())

	exited chan struct{} // closed when the latest process has gone
}

// run runs the program and returns on time, whatever it does. The outcome is
// notRun if ctx ended first.
func (s *script) run(ctx context.Context) (outcome, string) {
	if ctx.Err() != nil {
		return notRun, ""
	}
	if s.exited != nil && !closed(s.exited) {
		// Another would most likely stick in the same place, and they would pile up.
		return unknown, "timed out earlier and cannot be killed"
	}
	cmd := command(s.path, s.args)
	stdout, err := startCapturing(cmd)
	if err != nil {
		return unknown, fmt.Sprintf("cannot start: %v: %q", rootCause(err), s.path)
	}
	kill := s.confine(cmd.Process)
	exited := make(chan struct{})
	s.exited = exited
	go func() {
		_ = cmd.Wait() // ProcessState says how it went.
		close(exited)
	}()

	timer := time.NewTimer(s.timeout)
	defer timer.Stop()
	select {
	case <-exited:
	case <-timer.C:
	case <-ctx.Done():
	}
	finished := closed(exited)
	if finished {
		stdout.linger() // A child such as tee may still be passing output on.
	}
	kill()
	reaped := make(chan struct{})
	go func() {
		<-exited // Reaping any sooner could take the script's own status from Wait.
		reap(cmd.Process.Pid)
		close(reaped)
	}()
	await(reaped, killGrace)
	output := stdout.finish()

	switch {
	case !finished && ctx.Err() != nil:
		return notRun, ""
	case !finished:
		return unknown, explain(fmt.Sprintf("timed out after %v", s.timeout), output)
	}
	// A shell that cannot find a command, for one, says so only on standard error.
	code := cmd.ProcessState.ExitCode()
	if code < 0 || outcomeOf(code) == unknown && strings.TrimSpace(output) == "" {
		return unknown, explain(cmd.ProcessState.String(), output)
	}
	return outcomeOf(code), output
}

// explain puts the cause first, where max_output_length is least likely to cut
// it.
func explain(cause, output string) string {
	if strings.TrimSpace(output) == "" {
		return cause
	}
	return cause + ": " + output
}

func rootCause(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return rootCause(cause)
	}
	return err
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func await(c <-chan struct{}, limit time.Duration) {
	select {
	case <-c:
	case <-time.After(limit):
	}
}
