package crd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// cursor is a place in a definition. It records the first thing that is wrong.
type cursor struct {
	value.Value
	place   path.Place
	failure *error
}

func (c cursor) fail(format string, args ...any) {
	if *c.failure == nil {
		*c.failure = errors.New(c.place.String() + ": " + fmt.Sprintf(format, args...))
	}
}

func (c cursor) expect(kind value.Kind) cursor {
	if got := c.Kind(); got != kind && got != value.Null {
		c.fail("is %v, not %v", got, kind)
		c.Value = value.Value{}
	}
	return c
}

func (c cursor) member(name string) cursor {
	return cursor{c.Get(name), c.place.Member(name), c.failure}
}

func (c cursor) get(name string, kind value.Kind) cursor { return c.member(name).expect(kind) }

func (c cursor) need(name string, kind value.Kind) cursor {
	child := c.get(name, kind)
	if child.IsZero() {
		child.fail("is missing")
	}
	return child
}

func (c cursor) items(kind value.Kind) []cursor {
	items := make([]cursor, c.Len())
	for i := range items {
		items[i] = cursor{c.Index(i), c.place.Index(i), c.failure}.expect(kind)
	}
	return items
}

// choice returns a member that must be absent or one of allowed.
func (c cursor) choice(name string, allowed ...string) string {
	child := c.get(name, value.String)
	if text := child.Text(); text != "" && !slices.Contains(allowed, text) {
		child.fail("%q is none of %s", text, strings.Join(allowed, ", "))
	}
	return child.Text()
}
