package value

import (
	"fmt"

	"github.com/steady/steady/internal/jsonscan"
)

// Decode reads JSON into plain values, with numbers as [json.Number]. Unlike
// encoding/json it keeps invalid UTF-8, so that different texts stay different.
func Decode(data []byte) (any, error) {
	d := decoder{Scanner: jsonscan.New(data)}
	x := d.value(0)
	if d.tooDeep {
		return nil, ErrTooDeep
	}
	return x, d.end()
}

type decoder struct {
	jsonscan.Scanner
	tooDeep bool
}

func (d *decoder) end() error {
	if err := d.End(); err != nil {
		return fmt.Errorf("invalid JSON: %w", err)
	}
	return nil
}

func (d *decoder) value(depth int) any {
	switch {
	case depth > MaxDepth:
		d.tooDeep = true
		d.Fail(ErrTooDeep.Error())
		return nil
	case d.Accept('{'):
		tree := map[string]any{}
		for d.More(len(tree) == 0, '}') {
			name, _ := d.Key()
			tree[name] = d.value(depth + 1)
		}
		return tree
	case d.Accept('['):
		items := []any{}
		for d.More(len(items) == 0, ']') {
			items = append(items, d.value(depth+1))
		}
		return items
	case d.Peek() == '"':
		text, _ := d.Text()
		return text
	}
	return d.Literal()
}
