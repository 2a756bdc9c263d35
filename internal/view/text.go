package view

import (
	"errors"
	"fmt"

	"github.com/steady/steady/internal/hashed"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// maxTexts is how deep texts are parsed within texts. Each level doubles the backslashes of the canonical form.
const maxTexts = 4

// Text is what a Format made of a string.
type Text struct {
	Source    string // decoded, if it stood in base64
	Err       error  // it does not parse, and is compared as it is
	Canonical string // unless it is a tree
	IsTree    bool
	tree      value.Value
}

type textKey struct {
	format *rule.Format
	source string
}

func (n *Node) format() *rule.Format {
	if n.rules == nil || n.is(parsed) || n.Kind() != value.String {
		return nil
	}
	return n.rules.Effect().Format
}

func (n *Node) isBytes() bool {
	return n.Type != nil && n.Type.Kind == schema.Bytes || n.goType.IsBytes()
}

// Text returns the parse of a string under a Text rule, or nil for any other node.
func (v *View) Text(n *Node) *Text {
	format := n.format()
	if format == nil {
		return nil
	}
	if n.traits&texts >= maxTexts*oneText {
		return &Text{Source: n.Value.Text(), Err: fmt.Errorf("it lies within %d other texts", maxTexts)}
	}
	if !n.isBytes() {
		return v.parse(format, n.Value.Text())
	}
	data, ok := n.decodeBytes()
	if !ok {
		return &Text{Source: n.Value.Text(), Err: errors.New("it is not base64")}
	}
	return v.parse(format, string(data))
}

// parse runs a format once for each text, however often an operation looks at it.
func (v *View) parse(format *rule.Format, source string) *Text {
	key := textKey{format, source}
	if t := v.texts[key]; t != nil {
		return t
	}
	t := &Text{Source: source}
	result, err := run(*format, source)
	if err == nil && v.frozen {
		err = hashed.Check(*format, source)
	}
	if canonical, isText := result.(string); err != nil || isText {
		t.Canonical, t.Err = canonical, err
	} else {
		t.tree, t.IsTree = value.Of(result), true
	}
	if v.texts == nil {
		v.texts = map[textKey]*Text{}
	}
	v.texts[key] = t
	return t
}

func run(format rule.Format, source string) (result any, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the format panicked: %v", r)
		}
	}()
	return format(source)
}

// Tree returns the root of the tree that the string n parsed into.
func (v *View) Tree(n *Node, t *Text) Node {
	root := Node{Written: t.tree, rules: n.rules, depth: n.depth + 1}
	root.traits = (n.traits&inherited&^(byFields|keysCount) + oneText) | exact | verbatim | inResource | parsed
	v.interpret(&root, true)
	return root
}

// encodeText writes canonical text, or a tree's canonical JSON, as a string.
// Text that does not parse is wrapped, since it could read like either.
func (v *View) encodeText(n Node) {
	switch t := v.Text(&n); {
	case t.Err != nil:
		// No name in the input is encoded with this escape, so no object is equal to the text.
		v.buf = append(v.buf, `{"\u0024unparsed":`...)
		v.encodeScalar(&n)
		v.buf = append(v.buf, '}')
	case t.IsTree:
		v.buf = appendString(v.buf, string(v.Encode(v.Tree(&n, t))))
	default:
		v.encodeString(t.Canonical)
	}
}
