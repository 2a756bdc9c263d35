package health

import (
	"fmt"
	"strconv"
	"time"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// A node is a place in an object. What is absent or null reads as zero. So does what has the wrong shape, but the
// first such place is kept as an error, which overrules the verdict. The rules for kinds thus need no error handling.
type node struct {
	value value.Value
	place path.Place
	first *error // shared by all nodes of an object
}

func (n node) err() error { return *n.first }

func (n node) absent() bool { return n.value.Kind() == value.Null }

// is reports whether n holds that kind of value. Anything else but null is an error.
func (n node) is(want value.Kind) bool {
	got := n.value.Kind()
	if got != want && got != value.Null {
		n.fail(want.String(), got.String())
	}
	return got == want
}

func (n node) fail(want, got string) {
	if *n.first != nil {
		return
	}
	err := n.value.Err()
	if err == nil {
		err = fmt.Errorf("want %s, got %s", want, got)
	}
	if n.place != "" {
		err = fmt.Errorf("%s: %w", n.place, err)
	}
	*n.first = err
}

func (n node) get(name string) node {
	member := node{place: n.place.Member(name), first: n.first}
	if n.is(value.Object) {
		member.value = n.value.Get(name).Resolve()
	}
	return member
}

func (n node) items() []node {
	if !n.is(value.List) {
		return nil
	}
	items := make([]node, n.value.Len())
	for i := range items {
		items[i] = node{n.value.Index(i).Resolve(), n.place.Index(i), n.first}
	}
	return items
}

// at returns what a path selects, which has no wildcard in a field's name. If that is nothing, it is one absent node.
func (n node) at(steps []path.Step) (selected []node) {
	if len(steps) == 0 {
		return []node{n}
	}
	if steps[0].Kind == path.Member {
		return n.get(steps[0].Name[0]).at(steps[1:])
	}
	for i, item := range n.items() {
		if steps[0].SelectsItem(i, item.meets) {
			selected = append(selected, item.at(steps[1:])...)
		}
	}
	if selected == nil {
		return []node{{place: n.place, first: n.first}}
	}
	return selected
}

func (n node) meets(key path.Key) bool {
	text, ok := n.value.Get(key.Field).KeyText()
	return ok && key.Value.Matches(text)
}

// word reads a string, or a boolean as "true" or "false".
func (n node) word() string {
	if n.value.Kind() == value.Bool {
		return strconv.FormatBool(n.flag())
	}
	return n.text()
}

// instant reads a timestamp. It is zero if there is none.
func (n node) instant() time.Time {
	text := n.text()
	t, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		n.fail("a time", fmt.Sprintf("%.80q", text))
	}
	return t
}

func (n node) text() string {
	if !n.is(value.String) {
		return ""
	}
	return n.value.Text()
}

func (n node) flag() bool { return n.is(value.Bool) && n.value.Bool() }

func (n node) integer() int64 {
	i, whole := n.value.Int()
	if n.is(value.Number) && !whole {
		n.fail("an integer", "another number")
	}
	return i
}

func (n node) count() int64 {
	i := n.integer()
	if i < 0 {
		n.fail("a count", "a negative number")
	}
	return i
}

// generation reads an integer that may be quoted, as Argo Rollouts writes it.
func (n node) generation() int64 {
	if n.value.Kind() != value.String {
		return n.integer()
	}
	text := n.text()
	i, err := strconv.ParseInt(text, 10, 64)
	if err != nil && text != "" {
		n.fail("an integer", fmt.Sprintf("%.80q", text))
	}
	return i
}
