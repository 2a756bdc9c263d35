package plugin

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A subreaper inherits orphans as process 1 does. That is a setting of the whole
// process, so the test runs again in a process of its own.
func TestOrphansOfAScriptAreReaped(t *testing.T) {
	const variable, setChildSubreaper = "STEADY_TEST_SUBREAPER", 36
	if os.Getenv(variable) == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), variable+"=1")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return
	}
	_, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0)
	require.Zero(t, errno)

	bystander := exec.Command("/bin/sh", "-c", "exit 7")
	require.NoError(t, bystander.Start())
	eventually(t, "the bystander to end", func() bool {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(bystander.Process.Pid) + "/stat")
		return strings.Contains(string(stat), ") Z ")
	})

	for body, want := range map[string]outcome{
		`sleep 600 & echo $! >"$1"; wait`:          unknown,
		`(sleep 600 & echo $! >"$1"; wait) & wait`: unknown,
		`sleep 600 & echo $! >"$1"; exit 1`:        problem,
		`(true & echo $! >"$1"); exit 0`:           ok,
	} {
		file := filepath.Join(t.TempDir(), "pid")
		s := shell(body, file)
		if want == unknown {
			afterStart(t, s, file)
		}
		got, _ := s.run(t.Context())
		assert.Equal(t, want, got, body)
		pid := readPID(t, file)
		eventually(t, "the zombie of "+body, func() bool { return syscall.Kill(pid, 0) != nil })
	}
	assert.EqualError(t, bystander.Wait(), "exit status 7", "the program's other children keep their status")
}
