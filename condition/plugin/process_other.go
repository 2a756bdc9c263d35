//go:build !unix && !windows

package plugin

import (
	"os"
	"os/exec"
)

func command(path string, args []string) *exec.Cmd { return exec.Command(path, args...) }

// confine returns a function that kills p. There are no process groups here.
func confine(p *os.Process) (kill func()) {
	return func() { _ = p.Kill() }
}

// reap has nothing to do: there are no zombies here.
func reap(int) {}
