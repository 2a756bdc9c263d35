package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os/exec"
	"time"

	"github.com/steady/steady/condition"
)

// A plugin in a process of its own writes JSON to its standard output: first its
// definitions, and then its conditions at each heartbeat.
const (
	heartbeat = time.Second
	patience  = 30 * time.Second // how long the host believes the last heartbeat
)

// serve is the plugin's side. It ends when the host stops reading.
func serve(out io.Writer, probe func() error) error {
	definitions := []condition.Definition{{Type: "TapeBackup", Reason: "Reachable", Checks: []string{"Unreachable"}}}
	m := condition.MustDefine(definitions...).NewMachine()
	host := json.NewEncoder(out)
	if err := host.Encode(definitions); err != nil {
		return err
	}
	for ; ; time.Sleep(heartbeat) {
		_, _ = m.Report("TapeBackup", "Unreachable", probe()) // It fails only for a misspelt name.
		if err := host.Encode(m.Conditions()); err != nil {
			return err
		}
	}
}

// launch is the host's side. It starts cmd, and returns once the first conditions
// have come. From then on the host never waits for the process.
func launch(cmd *exec.Cmd, now func() time.Time) (p *plugin, stop func(), err error) {
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	kill := func() { _ = cmd.Process.Kill() } // It may have ended already.
	defer time.AfterFunc(patience, kill).Stop()

	messages, ended := json.NewDecoder(out), make(chan struct{})
	if p, err = greet(messages, now); err != nil {
		kill()
		return nil, nil, errors.Join(fmt.Errorf("start %s: %w", cmd.Path, err), cmd.Wait())
	}
	go func() {
		defer close(ended)
		var err error
		for err == nil {
			err = p.receive(messages)
		}
		kill()
		log.Printf("the plugin has stopped: %v, %v", err, cmd.Wait())
	}()
	return p, func() { kill(); <-ended }, nil
}

// greet makes the host's copy of the plugin's Machine.
func greet(messages *json.Decoder, now func() time.Time) (*plugin, error) {
	p := new(plugin)
	if err := messages.Decode(&p.definitions); err != nil {
		return nil, err
	}
	for i := range p.definitions {
		p.definitions[i].StaleAfter = patience
	}
	set, err := condition.Define(p.definitions...)
	if err != nil {
		return nil, err
	}
	p.Machine = set.WithClock(now).NewMachine()
	return p, p.receive(messages)
}

// receive takes in one heartbeat. Types that the plugin did not define are ignored.
func (p *plugin) receive(messages *json.Decoder) error {
	var sent []condition.Condition
	if err := messages.Decode(&sent); err != nil {
		return err
	}
	return p.Restore(sent)
}
