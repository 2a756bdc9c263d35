package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lineLimit ends a run once it has printed enough.
type lineLimit struct {
	strings.Builder
	lines int
	stop  func()
}

func (w *lineLimit) Write(p []byte) (int, error) {
	if w.lines--; w.lines == 0 {
		w.stop()
	}
	return w.Builder.Write(p)
}

func runForLines(t *testing.T, lines int, args ...string) (stdout, stderr string) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	out, errOut := &lineLimit{lines: lines, stop: stop}, new(strings.Builder)
	require.NoError(t, run(ctx, args, out, errOut))
	return out.String(), errOut.String()
}

func TestStorage(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	s := newStorage(dir)
	var out strings.Builder
	require.NoError(t, s.probe(&out))
	assert.Regexp(t, `^StorageProblem=True DirectoryMissing ".*data.*"\n$`, out.String())

	out.Reset()
	require.NoError(t, s.probe(&out))
	assert.Empty(t, out.String())

	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, s.probe(&out))
	assert.Contains(t, out.String(), "StorageProblem=False StorageWorks")

	stdout, _ := runForLines(t, 2, "-dir", dir)
	assert.Contains(t, stdout, `StorageProblem=False StorageWorks "the directory can be written to"`)
}

func TestScripts(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	stdout, stderr := runForLines(t, 2, "monitor.json")
	assert.Empty(t, stderr)
	assert.Equal(t, `Maintenance=False InService "a file named in-service is present"
Maintenance=True OutOfService "create a file named in-service"
`, stdout)

	config := filepath.Join(t.TempDir(), "config.json")
	require.NoError(t, os.WriteFile(config, []byte(`{"plugin": "custom", "extra": 1, "pluginConfig": {"timeout": "1m"}, "rules": [
		{"type": "temporary", "reason": "Loud", "path": "sh", "args": ["-c", "printf 'a\\033[2J'; exit 1"]}]}`), 0o600))
	stdout, stderr = runForLines(t, 1, config)
	assert.Equal(t, "healthcheck: warning: extra: unknown key\n", stderr)
	assert.Equal(t, `event "Loud" "a\x1b[2J"`+"\n", stdout)
}

func TestBadArguments(t *testing.T) {
	for want, args := range map[string][]string{
		"want one configuration file":                       {"monitor.json", "-for", "1s"},
		"-interval must be positive":                        {"-interval", "0"},
		`"absent.json": `:                                   {"absent.json"},
		`"main.go": plugin: invalid JSON: line 1, column 1`: {"main.go"},
	} {
		assert.ErrorContains(t, run(t.Context(), args, io.Discard, io.Discard), want)
	}
}
