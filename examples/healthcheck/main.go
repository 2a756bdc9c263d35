// Healthcheck watches a machine and prints each transition of its conditions.
//
// Usage:
//
//	healthcheck [-dir path] [-interval duration] [-for duration]
//	healthcheck [-for duration] config.json
//
// On its own it is a Go plugin that embeds a condition machine and checks that a
// directory can be written to. Given a configuration of node-problem-detector's
// custom plugin monitor, it runs those scripts instead. From this directory, try:
//
//	go run . -for 2s monitor.json
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "healthcheck:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("healthcheck [flags] [config.json]", flag.ContinueOnError)
	flags.SetOutput(stderr)
	dir := flags.String("dir", os.TempDir(), "the `directory` to check, without a configuration")
	interval := flags.Duration("interval", time.Second, "the time between checks, without a configuration")
	limit := flags.Duration("for", 0, "stop after this long (default: when interrupted)")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, *limit)
		defer cancel()
	}

	switch {
	case flags.NArg() > 1:
		return fmt.Errorf("want one configuration file, after any flags; got %q", flags.Args())
	case flags.NArg() == 1:
		return runScripts(ctx, flags.Arg(0), stdout, stderr)
	case *interval <= 0:
		return fmt.Errorf("-interval must be positive, got %v", *interval)
	}
	return newStorage(*dir).watch(ctx, *interval, stdout)
}
