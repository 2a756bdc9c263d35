package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/condition/plugin"
)

// runScripts runs the rules of a configuration file until ctx is done.
func runScripts(ctx context.Context, path string, stdout, stderr io.Writer) error {
	monitor, err := load(path)
	if err != nil {
		return err
	}
	for _, warning := range monitor.Warnings() {
		if _, err := fmt.Fprintln(stderr, "healthcheck: warning:", warning); err != nil {
			return err
		}
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var printErr error
	shown := map[string]condition.Condition{}
	err = monitor.Run(ctx, func(status plugin.Status) {
		if err := printNews(stdout, status, shown); err != nil {
			printErr = err
			stop()
		}
	})
	return errors.Join(err, printErr)
}

func load(path string) (*plugin.Monitor, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", path, errors.Unwrap(err))
	}
	defer f.Close() //nolint:errcheck // It is only read.
	monitor, err := plugin.Load(f)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", path, err)
	}
	return monitor, nil
}

// printNews prints the conditions that are new or have changed, and the events
// of temporary rules.
func printNews(out io.Writer, status plugin.Status, shown map[string]condition.Condition) error {
	for _, c := range status.Conditions {
		if c != shown[c.Type] {
			shown[c.Type] = c
			if err := printCondition(out, c); err != nil {
				return err
			}
		}
	}
	for _, e := range status.Events {
		if e.Condition == "" {
			if _, err := fmt.Fprintf(out, "event %q %q\n", e.Reason, e.Message); err != nil {
				return err
			}
		}
	}
	return nil
}
