package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode reads JSON into plain values, with numbers as [json.Number]. Unlike
// encoding/json it keeps invalid UTF-8, so that different texts stay different.
func Decode(data []byte) (any, error) {
	d := decoder{data: data}
	x := d.value(0)
	if d.space(); d.pos < len(d.data) {
		d.fail()
	}
	return x, d.err
}

// decoder stops at its first error by jumping to the end of the data.
type decoder struct {
	data []byte
	pos  int
	err  error
}

func (d *decoder) fail() {
	if d.err == nil {
		d.err = fmt.Errorf("invalid JSON at byte %d", d.pos)
	}
	d.pos = len(d.data)
}

// space skips white space and returns the next byte, or 0 at the end.
func (d *decoder) space() byte {
	for ; d.pos < len(d.data); d.pos++ {
		if c := d.data[d.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *decoder) accept(c byte) bool {
	if d.space() != c {
		return false
	}
	d.pos++
	return true
}

// more reports whether another element follows before the closing bracket.
func (d *decoder) more(first bool, closing byte) bool {
	if d.accept(closing) {
		return false
	}
	if !first && !d.accept(',') {
		d.fail()
	}
	return d.err == nil
}

func (d *decoder) value(depth int) any {
	switch {
	case depth > MaxDepth:
		d.err = ErrTooDeep
		d.fail()
		return nil
	case d.accept('{'):
		tree := map[string]any{}
		for first := true; d.more(first, '}'); first = false {
			name := d.name()
			tree[name] = d.value(depth + 1)
		}
		return tree
	case d.accept('['):
		items := []any{}
		for d.more(len(items) == 0, ']') {
			items = append(items, d.value(depth+1))
		}
		return items
	case d.space() == '"':
		return d.text()
	}
	start := d.pos
	d.skipWord()
	switch word := string(d.data[start:d.pos]); {
	case word == "null":
		return nil
	case word == "true" || word == "false":
		return word == "true"
	case isNumber(word):
		return json.Number(word)
	}
	d.pos = start
	d.fail()
	return nil
}

func (d *decoder) skipWord() {
	for d.pos < len(d.data) && strings.IndexByte(",]} \n\t\r", d.data[d.pos]) < 0 {
		d.pos++
	}
}

func (d *decoder) name() string {
	name := d.text()
	if !d.accept(':') {
		d.fail()
	}
	return name
}

func (d *decoder) text() string {
	if !d.accept('"') {
		d.fail()
	}
	var out []byte
	for start := d.pos; d.pos < len(d.data) && d.data[d.pos] >= ' '; {
		switch d.data[d.pos] {
		case '"':
			d.pos++
			if out == nil {
				return string(d.data[start : d.pos-1])
			}
			return string(append(out, d.data[start:d.pos-1]...))
		case '\\':
			out = d.escape(append(slices.Grow(out, 32), d.data[start:d.pos]...))
			start = d.pos
		default:
			d.pos++
		}
	}
	d.fail()
	return ""
}

func (d *decoder) escape(out []byte) []byte {
	if d.pos+1 < len(d.data) {
		if i := strings.IndexByte(`"\/bfnrt`, d.data[d.pos+1]); i >= 0 {
			d.pos += 2
			return append(out, "\"\\/\b\f\n\r\t"[i])
		}
	}
	r, ok := d.codeUnit()
	if !ok {
		d.fail()
		return out
	}
	d.pos += len(`\u0000`)
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(out, r)
	}
	low, _ := d.codeUnit()
	if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
		d.pos += len(`\u0000`)
		return utf8.AppendRune(out, pair)
	}
	// Half a pair gets the three bytes that UTF-8 would give it, if it allowed them.
	return append(out, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

func (d *decoder) codeUnit() (rune, bool) {
	hex, ok := bytes.CutPrefix(d.data[d.pos:], []byte(`\u`))
	if !ok || len(hex) < 4 {
		return 0, false
	}
	n, err := strconv.ParseUint(string(hex[:4]), 16, 16)
	return rune(n), err == nil
}

// shallowObject reads an object's names and leaves each value as raw JSON.
func (d *decoder) shallowObject() (Members, error) {
	var members Members
	var raws []json.RawMessage
	d.accept('{')
	for d.more(len(members) == 0, '}') {
		members = append(members, Member{Name: d.name()})
		start := d.pos
		d.skip()
		raws = append(raws, d.data[start:d.pos])
	}
	if d.space(); d.pos < len(d.data) {
		d.fail()
	}
	rawType := TypeOf(reflect.TypeFor[json.RawMessage]())
	for i := range members {
		members[i].Value = Value{reflect.ValueOf(&raws[i]).Elem(), rawType}
	}
	slices.SortStableFunc(members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	return members, d.err
}

// skip moves past one value by its brackets and quotes alone.
func (d *decoder) skip() {
	if c := d.space(); c != '{' && c != '[' && c != '"' {
		d.skipWord()
		return
	}
	data, open := d.data, 0
	for i := d.pos; i < len(data); i++ {
		switch data[i] {
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			open++
		case '}', ']':
			open--
		}
		if open == 0 && i < len(data) {
			d.pos = i + 1
			return
		}
	}
	d.fail()
}
