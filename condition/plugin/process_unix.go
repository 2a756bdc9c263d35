//go:build unix

package plugin

import (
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
