// Command drift says whether writing manifests would change what a cluster holds, without asking the cluster.
//
//	kubectl get -f app.yaml -o yaml --show-managed-fields | drift -manager my-operator -apply app.yaml -
//
// It exits with 0 for no drift, 1 for drift or a missing object, and 2 for an error.
// With no arguments it explains a sample.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/steady/steady/diff"
)

const (
	exitSame = iota
	exitDrift
	exitError
)

const usage = `usage: drift [-manager NAME] [-apply] [-crd FILE] DESIRED LIVE

Says whether writing the objects in DESIRED would change those in LIVE. Files are
YAML or JSON, and - is standard input. Save LIVE with
  kubectl get -f DESIRED -o yaml --show-managed-fields
Exits with 0 for no drift, 1 for drift or a missing object, and 2 for an error.
`

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	text, drifted, err := respond(args, stdin)
	if err == nil {
		_, err = io.WriteString(stdout, text)
	}
	switch {
	case err != nil:
		_, _ = fmt.Fprintln(stderr, "drift:", err)
		return exitError
	case drifted:
		return exitDrift
	}
	return exitSame
}

func respond(args []string, stdin io.Reader) (text string, drifted bool, err error) {
	if len(args) == 0 {
		text, err = explainSample()
		return text, false, err
	}
	req, help, err := parseArgs(args)
	if errors.Is(err, flag.ErrHelp) {
		return help, false, nil
	} else if err != nil {
		return "", false, fmt.Errorf("%w\n%s", err, strings.TrimSpace(help))
	}
	return req.check(func(name string) ([]byte, error) {
		if name == "-" {
			return io.ReadAll(stdin)
		}
		return os.ReadFile(name)
	})
}

// request is what the command line asks for.
type request struct {
	writer        diff.Writer
	crds          []string
	desired, live string
}

func parseArgs(args []string) (req request, help string, err error) {
	flags := flag.NewFlagSet("drift", flag.ContinueOnError)
	flags.StringVar(&req.writer.Manager, "manager", "", "the `NAME` of the field manager that writes DESIRED")
	flags.BoolVar(&req.writer.Apply, "apply", false, "it writes by server-side apply, not by create and update")
	flags.Func("crd", "a `FILE` with the definitions of custom resources; may be repeated", func(name string) error {
		req.crds = append(req.crds, name)
		return nil
	})
	var defaults strings.Builder
	flags.SetOutput(&defaults)
	flags.PrintDefaults()
	help = usage + "\n" + defaults.String()

	// As with kubectl, flags may follow files.
	var files []string
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		files = append(files, flags.Arg(0))
	}
	all := slices.Concat(files, req.crds)
	switch stdin := slices.Index(all, "-"); {
	case err != nil:
	case len(files) != 2:
		err = fmt.Errorf("want two files, DESIRED and LIVE, but got %d", len(files))
	case stdin >= 0 && slices.Contains(all[stdin+1:], "-"):
		err = errors.New("only one file can be standard input")
	default:
		req.desired, req.live = files[0], files[1]
	}
	return req, help, err
}
