package fleet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/yamldoc"
)

const (
	maxExpansion  = 16 << 20 // bytes read, also through aliases. The rest of the file, such as Helm values, is not read
	nodeSize      = 64       // what a value counts for beside its text
	maxMergeDepth = 100
)

// A reading is one walk over a YAML document. After its first error, every collection reads as empty.
type reading struct {
	size int
	err  error
}

// A node is a YAML value, aliases resolved, with the keys that lead to it.
type node struct {
	*yaml.Node
	*reading
	path string
}

type field struct{ key, value node }

func (f field) isNamed(name string) bool { return strings.EqualFold(f.key.Value, name) }

func (n node) child(path string, y *yaml.Node) node {
	child := node{yamldoc.Resolve(y), n.reading, path}
	if n.size += nodeSize + len(child.Value); n.size > maxExpansion {
		child.fail("the strategy expands to over 16 MiB")
	}
	return child
}

func (n node) fail(cause string) {
	if n.err == nil {
		n.err = fmt.Errorf("line %d: %s: %s", n.Line, cmp.Or(strings.TrimPrefix(n.path, "."), "the file"), cause)
	}
}

func (n node) expected(what string) {
	found := map[yaml.Kind]string{yaml.MappingNode: "a mapping", yaml.SequenceNode: "a list"}[n.Kind]
	n.fail(fmt.Sprintf("expected %s, found %s", what, cmp.Or(found, fmt.Sprintf("%.80q", n.Value))))
}

func (n node) null() bool { return n.ShortTag() == "!!null" }

// holds reports whether n is a value of this kind to read on with. Null is not, and is no error.
func (n node) holds(kind yaml.Kind, what string) bool {
	if n.Kind != kind && !n.null() {
		n.expected(what)
	}
	return n.err == nil && !n.null()
}

func (n node) items() []node {
	if !n.holds(yaml.SequenceNode, "a list") {
		return nil
	}
	items := make([]node, len(n.Content))
	for i, item := range n.Content {
		items[i] = n.child(fmt.Sprintf("%s[%d]", n.path, i), item)
	}
	return items
}

// fields returns the entries of a mapping, merged ones first, so that a later entry overrides an earlier one.
func (n node) fields() []field { return n.appendFields(nil, 0) }

func (n node) appendFields(fields []field, depth int) []field {
	if depth > maxMergeDepth {
		n.fail("merge keys are nested too deeply, or form a cycle")
	}
	if !n.holds(yaml.MappingNode, "a mapping") {
		return fields
	}
	var own []field
	for entry := range slices.Chunk(n.Content, 2) {
		sources, isMerge := yamldoc.Merged(entry[0], entry[1])
		n.size += nodeSize * len(sources) // at once, since the first may lead back here
		if key := n.child(n.path, entry[0]); !isMerge {
			own = append(own, field{key, n.child(n.path+"."+printable.Name(key.Value), entry[1])})
		}
		for _, source := range sources {
			fields = node{source, n.reading, n.path}.appendFields(fields, depth+1)
		}
		if n.err != nil {
			return nil
		}
	}
	return append(fields, own...)
}

func (n node) integer(what string) int32 {
	var f float64
	isNumber := n.holds(yaml.ScalarNode, what) && n.Decode(&f) == nil
	if !isNumber || f != math.Trunc(f) || f < math.MinInt32 || f > math.MaxInt32 {
		n.expected(what)
		return 0
	}
	return int32(f)
}

// text reads a string. Fleet reads YAML 1.1, where an unquoted yes is true and 1.10 is 1.1: a value that would not
// keep its spelling is refused rather than guessed at.
func (n node) text() string {
	if !n.holds(yaml.ScalarNode, "a string") {
		return ""
	}
	if !n.keepsSpelling() {
		n.fail(fmt.Sprintf("%s is not a string in YAML 1.1, which Fleet reads; put it in quotes", printable.Name(n.Value)))
	}
	return n.Value
}

func (n node) keepsSpelling() bool {
	switch n.ShortTag() {
	case "!!bool":
		return n.Value == strings.ToLower(n.Value)
	case "!!int", "!!float":
		f, err := strconv.ParseFloat(n.Value, 64)
		return err == nil && strconv.FormatFloat(f, 'f', -1, 64) == n.Value
	}
	_, isBoolean := yamldoc.Boolean(n.Value)
	return n.Style != 0 || !isBoolean
}
