//go:build unix

package plugin

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

func command(path string, args []string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// confine returns a function, to be called once, that kills p's process group.
func confine(p *os.Process) (kill func()) {
	return func() {
		// Both fail if there is nothing left to kill. The second reaches a script
		// that has moved to another group.
		_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
		_ = p.Kill()
	}
}

// reap waits for those of our children that are in a killed process group. As
// process 1 of a container we inherit a script's orphans, and each would stay a
// zombie. Other children are left to whoever started them.
func reap(group int) {
	for {
		if _, err := syscall.Wait4(-group, nil, 0, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}
