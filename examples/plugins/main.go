// Plugins is a database operator with two backup plugins, and its Ready needs both.
// The S3 plugin runs inside the host and has thresholds. It fails and recovers. The
// tape plugin runs in a process of its own. It stops answering and is uninstalled.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/steady/steady/condition"
)

// pluginVariable makes this program the tape plugin, so that the example needs no second one.
const pluginVariable = "STEADY_EXAMPLE_PLUGIN"

func main() {
	if os.Getenv(pluginVariable) != "" {
		log.Fatal(serve(os.Stdout, func() error { return nil }))
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func newS3Plugin() *plugin {
	definitions := []condition.Definition{{
		Type: "S3Backup", Reason: "Reachable", Checks: []string{"Unreachable"}, FailAfter: 2, RecoverAfter: 2,
	}}
	return &plugin{condition.MustDefine(definitions...).NewMachine(), definitions}
}

func run() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), pluginVariable+"=1")
	var skipped atomic.Int64 // The example skips time instead of waiting.
	tape, stopTape, err := launch(cmd, func() time.Time { return time.Now().Add(time.Duration(skipped.Load())) })
	if err != nil {
		return err
	}
	defer stopTape()

	h, db, s3 := new(host), new(database), newS3Plugin()
	if err := errors.Join(h.install(s3), h.install(tape)); err != nil {
		return err
	}
	fmt.Println("A second S3 plugin is refused:", h.install(newS3Plugin()))

	var errs []error
	pass := func(title string, bucket error) {
		fmt.Println(title)
		_, err := s3.Report("S3Backup", "Unreachable", bucket)
		errs = append(errs, err, h.reconcile(db, func() error {
			for _, c := range db.Status.Conditions {
				fmt.Printf("  %-10s %-7s %-14s %q\n", c.Type, c.Status, c.Reason, c.Message)
			}
			return nil
		}))
	}

	down := errors.New("the bucket does not answer")
	pass("Both plugins work.", nil)
	pass("S3 fails once: nothing is written.", down)
	pass("S3 fails again.", down)
	pass("S3 answers once: nothing is written.", nil)
	pass("S3 answers again.", nil)
	stopTape()
	skipped.Add(int64(patience))
	pass("The tape plugin has stopped answering.", nil)
	h.uninstall(tape)
	pass("It is uninstalled.", nil)
	return errors.Join(errs...)
}
