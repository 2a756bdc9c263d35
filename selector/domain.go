package selector

import (
	"math"
	"slices"
	"strconv"

	"github.com/steady/steady/internal/qualified"
)

// A domain is what a selector allows for one key: perhaps its absence, and the valid values that meet every
// restriction below.
type domain struct {
	absent bool

	listed bool // the value is one of only
	only   []string

	numeric   bool // the value spells an integer from low to high; a valid label has no sign
	low, high int64

	except []string // sorted once every term is in
}

func newDomain() *domain { return &domain{absent: true, high: math.MaxInt64} }

func (d *domain) restrict(t *term) {
	d.absent = d.absent && t.matches("", false)
	switch t.op {
	case opExists:
	case opAbsent:
		d.keep(nil)
	case opIn:
		d.keep(t.values)
	case opNotIn:
		d.except = append(d.except, t.values...)
	case opGreater:
		if t.bound() == math.MaxInt64 {
			d.keep(nil)
			return
		}
		d.numeric, d.low = true, max(d.low, t.bound()+1)
	case opLess:
		d.numeric, d.high = true, min(d.high, t.bound()-1)
	}
}

func (d *domain) keep(values []string) {
	if !d.listed {
		d.listed, d.only = true, slices.Clone(values)
		return
	}
	d.only = slices.DeleteFunc(d.only, func(v string) bool { return !has(values, v) })
}

func (d *domain) allows(value string) bool {
	if d.numeric {
		if n, ok := integer(value); !ok || n < d.low || n > d.high {
			return false
		}
	}
	return (!d.listed || has(d.only, value)) && !has(d.except, value)
}

// values yields allowed values. It yields all of them if d is listed or numeric, and otherwise never ends.
// Callers stop early: for k notin (x,x1), the first value is x2.
func (d *domain) values(yield func(string) bool) {
	switch {
	case d.listed:
		for _, v := range d.only {
			if d.allows(v) && !yield(v) {
				return
			}
		}
	case d.numeric:
		// n wraps below low after the largest integer.
		for n := d.low; d.low <= n && n <= d.high; n++ {
			for v := strconv.FormatInt(n, 10); len(v) <= qualified.MaxName; v = "0" + v {
				if !has(d.except, v) && !yield(v) {
					return
				}
			}
		}
	default:
		for v, n := "x", 1; has(d.except, v) || yield(v); n++ {
			v = "x" + strconv.Itoa(n)
		}
	}
}

func (d *domain) first() (string, bool) {
	for v := range d.values {
		return v, true
	}
	return "", false
}

// includes reports whether d allows all that o does.
func (d *domain) includes(o *domain) bool {
	switch {
	case o.absent && !d.absent:
		return false
	case o.listed || d.listed:
		// This ends: either o has few values, or d allows few and so refuses one of the first.
		for v := range o.values {
			if !d.allows(v) {
				return false
			}
		}
		return true
	case slices.ContainsFunc(d.except, o.allows):
		return false
	case d.numeric:
		return o.numeric &&
			!o.hasBetween(0, d.low-1) &&
			(d.high == math.MaxInt64 || !o.hasBetween(d.high+1, math.MaxInt64))
	}
	return true
}

// hasBetween reports whether the numeric domain d allows a spelling of an integer from low to high.
func (d *domain) hasBetween(low, high int64) bool {
	part := *d
	part.low, part.high = max(d.low, low), min(d.high, high)
	_, ok := part.first()
	return ok
}
