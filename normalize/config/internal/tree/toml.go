package tree

import (
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/steady/steady/internal/textpos"
	"github.com/steady/steady/normalize/config/internal/source"
)

// TOML returns the tree of a TOML text.
//
// The library reads the syntax and the values. The tables are put together here, because toml.Unmarshal takes time
// that is quadratic in their number.
func TOML(text string) (any, error) {
	r := tomlReader{text: strings.TrimPrefix(text, source.BOM)}
	r.parser.Reset([]byte(r.text))
	top := &table{members: object{}, depth: 1}
	for current := top; r.err == nil && r.parser.NextExpression(); {
		if n := r.parser.Expression(); n.Kind == unstable.KeyValue {
			r.assign(current, n)
		} else {
			current = r.header(top, n)
		}
	}
	if err := r.parser.Error(); err != nil {
		return nil, r.syntaxError(err)
	}
	return top.members, r.err
}

// A table is an object that later lines may add to. Inline tables and arrays are closed, and so are plain values.
type table struct {
	members object
	open    map[string]*table // by name; of an array of tables, the last one
	origin  origin
	depth   int
}

// An origin is what made a table, which decides how it may be named again.
type origin uint8

const (
	implied     origin = iota // a, by [a.b]
	byHeader                  // [a]
	byArray                   // [[a]]
	byDottedKey               // a.b = 1
)

type tomlReader struct {
	text   string
	parser unstable.Parser
	key    unstable.Range // the latest, where errors are put
	err    error
}

const redefined = "a key or a table is defined twice"

func (r *tomlReader) fail(cause string) {
	if r.err == nil {
		r.err = textpos.Error(r.text, int(r.key.Offset), cause)
	}
}

// header returns the table that [a.b] or [[a.b]] starts.
func (r *tomlReader) header(top *table, n *unstable.Node) *table {
	parent, name := r.descend(top, n, implied)
	t := parent.open[name]
	_, taken := parent.members[name]
	switch {
	case n.Kind == unstable.ArrayTable && (!taken || t != nil && t.origin == byArray):
		return r.addTable(parent, name, byArray)
	case !taken:
		return r.addTable(parent, name, byHeader)
	case n.Kind == unstable.Table && t != nil && t.origin == implied:
		t.origin = byHeader
	default:
		r.fail(redefined)
	}
	return t
}

// assign reads a.b = 1.
func (r *tomlReader) assign(t *table, n *unstable.Node) {
	t, name := r.descend(t, n, byDottedKey)
	if _, taken := t.members[name]; taken {
		r.fail(redefined)
	}
	t.members[name] = r.value(n.Value(), t.depth)
}

// descend follows all but the last part of a key, which it returns. It makes the tables that are missing.
func (r *tomlReader) descend(t *table, n *unstable.Node, as origin) (parent *table, name string) {
	for parts := n.Key(); parts.Next() && r.err == nil; {
		r.key, name = parts.Node().Raw, escapeKey(string(parts.Node().Data))
		next := t.open[name]
		switch _, taken := t.members[name]; {
		case parts.IsLast():
		case !taken:
			t = r.addTable(t, name, as)
		case next == nil, as == byDottedKey && next.origin != byDottedKey:
			r.fail(redefined)
		default:
			t = next
		}
	}
	return t, name
}

func (r *tomlReader) addTable(parent *table, name string, as origin) *table {
	t := &table{members: object{}, origin: as, depth: parent.depth + 1}
	if as == byArray {
		items, _ := parent.members[name].([]any)
		parent.members[name] = append(items, t.members)
		t.depth++
	} else {
		parent.members[name] = t.members
	}
	if parent.open == nil {
		parent.open = map[string]*table{}
	}
	if parent.open[name] = t; t.depth > source.MaxDepth {
		r.fail(source.TooDeep)
	}
	return t
}

func (r *tomlReader) value(n *unstable.Node, depth int) any {
	switch {
	case n.Kind == unstable.String:
		return string(n.Data)
	case n.Kind != unstable.Array && n.Kind != unstable.InlineTable:
		return r.scalar(string(n.Data))
	case depth >= source.MaxDepth:
		r.fail(source.TooDeep)
		return nil
	case n.Kind == unstable.Array:
		items := []any{}
		for children := n.Children(); children.Next(); {
			items = append(items, r.value(children.Node(), depth+1))
		}
		return items
	}
	t := &table{members: object{}, depth: depth + 1}
	for children := n.Children(); children.Next(); {
		r.assign(t, children.Node())
	}
	return t.members
}

// scalar gives a number one spelling, in which a float differs from an integer. A date or time stays as written.
func (r *tomlReader) scalar(written string) any {
	var document map[string]any
	if toml.Unmarshal([]byte("v="+written), &document) != nil {
		r.fail("a number, date or time is malformed or out of range")
	}
	switch v := document["v"].(type) {
	case bool:
		return v
	case int64:
		return json.Number(strconv.FormatInt(v, 10))
	case float64:
		digits := strconv.FormatFloat(v, 'g', -1, 64)
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return object{"!float": strings.ToLower(digits)}
		}
		if !strings.ContainsAny(digits, ".e") {
			digits += ".0"
		}
		return json.Number(digits)
	}
	return object{"!time": strings.ToUpper(strings.Replace(written, " ", "T", 1))}
}

// quotedCharacter matches where the library's messages quote the text, as in: but got U+0068 'h'.
var quotedCharacter = regexp.MustCompile(`( but got|:)? U\+[0-9A-F]+( '.')?`)

func (r *tomlReader) syntaxError(err error) error {
	var syntax *unstable.ParserError
	if !errors.As(err, &syntax) {
		return err
	}
	offset := len(r.text)
	if len(syntax.Highlight) > 0 {
		offset = int(r.parser.Range(syntax.Highlight).Offset)
	}
	cause := quotedCharacter.ReplaceAllString(syntax.Message, "")
	switch rest := r.text[offset:]; {
	case strings.Contains(cause, "nested more than"): // the library's own limit is not ours
		cause = source.TooDeep
	case strings.HasPrefix(rest, "\u00a0"):
		cause += ", found a no-break space (U+00A0)"
	case strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "‘"):
		cause += "; TOML needs straight quotes"
	case strings.HasPrefix(rest, "```"):
		cause += ", found a Markdown fence"
	}
	return textpos.Error(r.text, offset, cause)
}
