package plugin

import (
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/internal/printable"
)

// outcome is what a script found, from best to worst.
type outcome uint8

const (
	notRun outcome = iota
	ok
	unknown
	problem
)

func outcomeOf(exitCode int) outcome {
	switch exitCode {
	case 0:
		return ok
	case 1:
		return problem
	}
	return unknown
}

var outcomeOfStatus = map[condition.Status]outcome{condition.False: ok, condition.Unknown: unknown, condition.True: problem}

// result is one run of a rule.
type result struct {
	rule    int
	outcome outcome
	output  string
	time    time.Time
}

// err returns the result as [condition.Machine.Report] takes it.
func (r result) err() error {
	switch r.outcome {
	case problem:
		return errors.New(r.output)
	case unknown:
		return condition.Unsure(errors.New(r.output))
	default:
		return nil
	}
}

// message trims output and cuts it to at most limit bytes of valid UTF-8.
func message(output string, limit int) string {
	s := strings.ToValidUTF8(strings.TrimSpace(output), string(utf8.RuneError))
	return strings.Clone(printable.Cut(s, limit, ""))
}
