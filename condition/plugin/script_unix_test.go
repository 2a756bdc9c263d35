//go:build unix

package plugin

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// No test measures time. What must not be waited for sleeps for ten minutes, and
// what must happen gets all the patience that a loaded machine may need.
const patience = time.Minute

func shell(body string, args ...string) *script {
	return &script{path: "/bin/sh", args: append([]string{"-c", body, "sh"}, args...), timeout: patience, confine: confine}
}

func eventually(t *testing.T, what string, f func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !f(); time.Sleep(5 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}

// readPID waits for a script to write a process ID to the file.
func readPID(t *testing.T, file string) (pid int) {
	t.Helper()
	eventually(t, file, func() bool {
		data, _ := os.ReadFile(file)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return strings.HasSuffix(string(data), "\n")
	})
	require.Positive(t, pid)
	return pid
}

func requireGone(t *testing.T, pid int) {
	t.Helper()
	eventually(t, "a process to end", func() bool {
		// In a container, nothing may be there to reap an orphan.
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestScript(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		script  *script
		outcome outcome
		message string
	}{
		"ok":             {shell("echo fine"), ok, "fine"},
		"problem":        {shell("echo ' full '; echo noise >&2; exit 1"), problem, "full"},
		"other code":     {shell("echo what; exit 3"), unknown, "what"},
		"no output":      {shell("echo not found >&2; echo; exit 127"), unknown, "exit status 127"},
		"killed":         {shell("echo halfway; kill -9 $$"), unknown, "signal: killed: halfway"},
		"reads input":    {shell("cat; exit 1"), problem, ""},
		"floods":         {shell("yes | head -c 3000000; yes | head -c 3000000 >&2; exit 1"), problem, strings.Repeat("y\n", 40)},
		"blank at first": {shell("yes '' | head -c 100000; echo late; exit 1"), problem, "late"},
		"no shell":       {&script{path: "echo", args: []string{"$HOME;", "*"}, timeout: patience, confine: confine}, ok, "$HOME; *"},
		"missing":        {&script{path: "./missing\n"}, unknown, `cannot start: no such file or directory: "./missing\n"`},
		"not executable": {&script{path: "./testdata/full.json"}, unknown, `cannot start: permission denied: "./testdata/full.json"`},
	} {
		o, output := tt.script.run(t.Context())
		assert.Equal(t, tt.outcome, o, name)
		assert.Equal(t, tt.message, message(output, defaultMaxOutput), name)
		assert.LessOrEqual(t, len(output), maxMessage+4, name)
	}
}

func TestScriptLeavesAChildOnThePipe(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pid")
	o, output := shell(`sleep 600 & echo $! >"$1"; echo full; exit 1`, file).run(t.Context())
	assert.Equal(t, problem, o)
	assert.Equal(t, "full\n", output)
	requireGone(t, readPID(t, file))
}

// afterStart delays s's timeout until it has written a process ID to file.
func afterStart(t *testing.T, s *script, file string) {
	t.Helper()
	s.timeout = time.Millisecond
	s.confine = func(p *os.Process) func() {
		readPID(t, file)
		return confine(p)
	}
}

func TestScriptTimesOut(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`trap '' TERM; echo stuck; sleep 600 & echo $! >"$1"; wait`: "timed out after 1ms: stuck",
		`echo y; echo $$ >"$1"; exec yes`:                           "timed out after 1ms: y",
	} {
		file := filepath.Join(t.TempDir(), "pid")
		s := shell(body, file)
		afterStart(t, s, file)
		o, output := s.run(t.Context())
		assert.Equal(t, unknown, o)
		assert.Equal(t, want, message(output, len(want)))
		requireGone(t, readPID(t, file))
	}
}

func TestChildThatLeavesTheGroupDoesNotHoldTheTimeout(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs setsid")
	}
	file := filepath.Join(t.TempDir(), "pid")
	s := shell(`setsid sh -c 'echo $$ >"$0"; exec sleep 600' "$1" & wait`, file)
	afterStart(t, s, file)
	o, output := s.run(t.Context())
	assert.Equal(t, unknown, o)
	assert.Equal(t, "timed out after 1ms", output)
	assert.NoError(t, syscall.Kill(readPID(t, file), syscall.SIGKILL), "the child should have outlived the run")
}

func TestScriptThatCannotBeKilledIsNotStartedAgain(t *testing.T) {
	t.Parallel()
	var kills []func()
	s := shell("exec sleep 600")
	s.timeout = time.Millisecond
	s.confine = func(p *os.Process) func() {
		kills = append(kills, confine(p))
		return func() {}
	}
	for _, want := range []string{"timed out after 1ms", "timed out earlier and cannot be killed"} {
		o, output := s.run(t.Context())
		assert.Equal(t, unknown, o)
		assert.Equal(t, want, output)
	}
	assert.Len(t, kills, 1)
	for _, kill := range kills {
		kill()
	}
	<-s.exited

	s.args, s.timeout, s.confine = []string{"-c", "exit 0"}, patience, confine
	o, _ := s.run(t.Context())
	assert.Equal(t, ok, o)
}
