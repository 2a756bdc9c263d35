package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/steady/steady/condition"
)

var storageConditions = condition.MustDefine(condition.Definition{
	Type:        "StorageProblem",
	Problem:     true,
	Reason:      "StorageWorks",
	Message:     "the directory can be written to",
	Checks:      []string{"DirectoryMissing", "WriteFailed"},
	KeepMessage: true, // Each error names another temporary file.
})

// storage is a plugin written in Go. It only runs its checks: the status, reason,
// message and time are the Machine's business.
type storage struct {
	*condition.Machine
	dir string
}

func newStorage(dir string) storage { return storage{storageConditions.NewMachine(), dir} }

func (s storage) watch(ctx context.Context, interval time.Duration, out io.Writer) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		if err := s.probe(out); err != nil {
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (s storage) probe(out io.Writer) error {
	for _, check := range []struct {
		name string
		run  func() error
	}{{"DirectoryMissing", s.exists}, {"WriteFailed", s.writable}} {
		transitions, err := s.Report("StorageProblem", check.name, check.run())
		if err != nil {
			return err
		}
		for _, t := range transitions {
			if err := printCondition(out, t.To); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s storage) exists() error {
	_, err := os.Stat(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return condition.Unsure(err)
}

func (s storage) writable() error {
	f, err := os.CreateTemp(s.dir, "healthcheck")
	if err != nil {
		return err
	}
	_, err = f.WriteString("probe")
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}

func printCondition(out io.Writer, c condition.Condition) error {
	_, err := fmt.Fprintf(out, "%s=%s %s %q\n", c.Type, c.Status, c.Reason, c.Message)
	return err
}
