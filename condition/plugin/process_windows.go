package plugin

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

var (
	kernel32           = syscall.NewLazyDLL("kernel32.dll")
	createJobObject    = kernel32.NewProc("CreateJobObjectW")
	assignProcessToJob = kernel32.NewProc("AssignProcessToJobObject")
	terminateJobObject = kernel32.NewProc("TerminateJobObject")
)

// processSetQuota is PROCESS_SET_QUOTA, an access right that joining a job takes.
const processSetQuota = 0x0100

func command(path string, args []string) *exec.Cmd {
	// Windows has no #! line, and node-problem-detector's own configurations name
	// PowerShell scripts.
	if strings.EqualFold(filepath.Ext(path), ".ps1") {
		flags := []string{"-NoProfile", "-NonInteractive", "-ExecutionPolicy", "RemoteSigned", "-File", filepath.FromSlash(path)}
		return exec.Command("powershell.exe", append(flags, args...)...)
	}
	return exec.Command(filepath.FromSlash(path), args...)
}

// confine puts p in a job, which its children inherit, and returns a function,
// to be called once, that kills them all. If Windows refuses the job, the
// function kills p alone.
func confine(p *os.Process) (kill func()) {
	job, _, _ := createJobObject.Call(0, 0)
	if job == 0 {
		return func() { _ = p.Kill() }
	}
	if h, err := syscall.OpenProcess(processSetQuota|syscall.PROCESS_TERMINATE, false, uint32(p.Pid)); err == nil {
		_, _, _ = assignProcessToJob.Call(job, uintptr(h))
		_ = syscall.CloseHandle(h)
	}
	return func() {
		_, _, _ = terminateJobObject.Call(job, 1)
		_ = syscall.CloseHandle(syscall.Handle(job))
		_ = p.Kill()
	}
}

// reap has nothing to do: there are no zombies here.
func reap(int) {}
