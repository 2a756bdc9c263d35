package health

import (
	"fmt"
	"strconv"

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
