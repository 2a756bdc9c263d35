package fleet

import (
	"fmt"
	"strings"

	"github.com/steady/steady/internal/textfile"
	"github.com/steady/steady/internal/yamldoc"
	"github.com/steady/steady/selector"
)

const maxFileSize = 4 << 20

// Parse reads the rolloutStrategy of a fleet.yaml, in UTF-8 or UTF-16. A file without one gives Fleet's defaults.
//
// Like Fleet, it reads only the first document, ignores the case of keys and those that it does not know, takes the
// last of a repeated key, and leaves judging limits and selectors to [Decide]. An error names the line and the key.
// A file over 4 MiB is refused, as is one to which aliases add over 16 MiB.
func Parse(fleetYAML []byte) (Strategy, error) {
	spec, err := parse(fleetYAML)
	if err != nil {
		return Strategy{}, fmt.Errorf("fleet: %w", err)
	}
	return Strategy{spec}, nil
}

func parse(data []byte) (spec strategySpec, err error) {
	if len(data) > maxFileSize {
		return spec, fmt.Errorf("the file has %d bytes, over the limit of %d", len(data), maxFileSize)
	}
	if data, err = textfile.DecodeUnmarked(data); err != nil {
		return spec, err
	}
	roots, err := yamldoc.ParseFirst(string(data), 1)
	if err != nil || len(roots) == 0 {
		return spec, err
	}
	root := node{Node: roots[0], err: new(error)}
	for _, f := range root.fields() {
		if strings.EqualFold(f.key.Value, "rolloutStrategy") {
			spec = readStrategy(f.value)
		}
	}
	return spec, *root.err
}

func readStrategy(n node) (s strategySpec) {
	for _, f := range n.fields() {
		switch v := f.value; strings.ToLower(f.key.Value) {
		case "maxunavailable":
			s.MaxUnavailable = readLimit(v)
		case "maxunavailablepartitions":
			s.MaxUnavailablePartitions = readLimit(v)
		case "autopartitionsize":
			s.AutoPartitionSize = readLimit(v)
		case "autopartitionthreshold":
			s.AutoPartitionThreshold = readInt(v)
		case "maxnew":
			s.MaxNew = readInt(v)
		case "partitions":
			s.Partitions = readList(v, readPartition)
		}
	}
	return s
}

func readPartition(n node) (p partitionSpec) {
	for _, f := range n.fields() {
		switch v := f.value; strings.ToLower(f.key.Value) {
		case "name":
			p.Name = v.text()
		case "maxunavailable":
			p.MaxUnavailable = readLimit(v)
		case "clustername":
			p.ClusterName = v.text()
		case "clustergroup":
			p.ClusterGroup = v.text()
		case "clusterselector":
			p.ClusterSelector = readSelector(v)
		case "clustergroupselector":
			p.ClusterGroupSelector = readSelector(v)
		}
	}
	return p
}

func readSelector(n node) *selector.Spec {
	if n.null() {
		return nil
	}
	s := new(selector.Spec)
	for _, f := range n.fields() {
		switch strings.ToLower(f.key.Value) {
		case "matchlabels":
			s.MatchLabels = selector.Labels{}
			for _, label := range f.value.fields() {
				s.MatchLabels[label.key.text()] = label.value.text()
			}
		case "matchexpressions":
			s.MatchExpressions = readList(f.value, readRequirement)
		}
	}
	return s
}

func readRequirement(n node) (r selector.Requirement) {
	for _, f := range n.fields() {
		switch strings.ToLower(f.key.Value) {
		case "key":
			r.Key = f.value.text()
		case "operator":
			r.Operator = f.value.text()
		case "values":
			r.Values = readList(f.value, node.text)
		}
	}
	return r
}

func readLimit(n node) *limit {
	switch {
	case n.null():
		return nil
	case n.ShortTag() == "!!str":
		return &limit{text: n.Value, isText: true}
	}
	return &limit{count: n.integer("an integer or a percentage")}
}

func readInt(n node) *int {
	if n.null() {
		return nil
	}
	i := int(n.integer("an integer"))
	return &i
}

func readList[T any](n node, read func(node) T) []T {
	var list []T
	for _, item := range n.items() {
		list = append(list, read(item))
	}
	return list
}
