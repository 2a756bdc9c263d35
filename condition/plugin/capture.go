package plugin

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"time"
	"unicode"
	"unicode/utf8"
)

// pipeGrace is how long to wait for the end of output that a script's child may
// be holding open.
const pipeGrace = 150 * time.Millisecond

// capture keeps the start of a process's standard output and discards the rest.
// It owns the pipe, as otherwise Cmd.Wait would wait for every child that
// inherited it.
type capture struct {
	pipe *os.File
	head []byte
	done chan struct{}
}

// startCapturing starts cmd.
func startCapturing(cmd *exec.Cmd) (*capture, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout = w
	err = cmd.Start()
	_ = w.Close() // The process has its own copy.
	if err != nil {
		_ = r.Close()
		return nil, err
	}
	c := &capture{pipe: r, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		_, _ = io.Copy(c, r) // It ends with the output, or when finish closes the pipe.
	}()
	return c, nil
}

// Write keeps as much as the longest message can use.
func (c *capture) Write(p []byte) (int, error) {
	kept := p
	if len(c.head) == 0 {
		kept = bytes.TrimLeftFunc(p, unicode.IsSpace)
	}
	room := maxMessage + utf8.UTFMax - len(c.head)
	c.head = append(c.head, kept[:min(len(kept), room)]...)
	return len(p), nil
}

// linger waits briefly for the end of the output.
func (c *capture) linger() { await(c.done, pipeGrace) }

// finish stops reading and returns the output.
func (c *capture) finish() string {
	c.linger()
	_ = c.pipe.Close()
	<-c.done
	return string(c.head)
}
