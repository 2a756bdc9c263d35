package main

import (
	"embed"
	"fmt"

	"github.com/steady/steady/diff"
)

//go:embed sample
var sample embed.FS

const story = `shop-operator applied a Deployment, a Service and a Secret. The server filled in
defaults and a cluster IP, an autoscaler set the replicas, and a mesh added a
sidecar. None of that calls for a write, and nor does listing env in another order
or writing 500m as 0.5. But now the operator wants a new image, one variable
fewer and a new password:

  $ drift -manager %s -apply %s %s

%s
Run it on your own files: drift -h
`

func explainSample() (string, error) {
	req := request{
		writer:  diff.Writer{Manager: "shop-operator", Apply: true},
		desired: "sample/desired.yaml",
		live:    "sample/live.yaml",
	}
	text, _, err := req.check(sample.ReadFile)
	return fmt.Sprintf(story, req.writer.Manager, req.desired, req.live, text), err
}
