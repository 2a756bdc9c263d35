// Package duration reads the durations that a CRD's format: duration allows.
package duration

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Parse reads what [time.ParseDuration] does, or whole numbers with units as in "1d" and "2 weeks 3 days".
//
// The server is looser: it skips whatever it cannot read, so that "1.5d" is five days to it. Parse
// refuses such a text, since the program that acts on it may well read it otherwise.
func Parse(text string) (total time.Duration, ok bool) {
	if d, err := time.ParseDuration(text); err == nil {
		return d, true
	}
	for text != "" {
		var number, name string
		number, text = cutWhile(text, unicode.IsDigit)
		name, text = cutWhile(text, unicode.IsLetter)
		n, err := strconv.ParseInt(number, 10, 64)
		length := unit(strings.ToLower(name))
		if err != nil || length == 0 || n > int64((math.MaxInt64-total)/length) {
			return 0, false
		}
		total, ok = total+time.Duration(n)*length, true
	}
	return total, ok
}

// cutWhile cuts off the characters of one class, and the spaces after them.
func cutWhile(text string, class func(rune) bool) (head, rest string) {
	rest = strings.TrimLeftFunc(text, class)
	return text[:len(text)-len(rest)], strings.TrimLeft(rest, " ")
}

// unit returns the length of a unit, or zero.
func unit(name string) time.Duration {
	const day = 24 * time.Hour
	for _, u := range []struct {
		length time.Duration
		stem   string // "min" stands for mins and minutes too
		short  []string
	}{
		{time.Nanosecond, "nano", []string{"ns"}},
		{time.Microsecond, "micro", []string{"us", "µs"}},
		{time.Millisecond, "milli", []string{"ms"}},
		{time.Second, "sec", []string{"s"}},
		{time.Minute, "min", []string{"m"}},
		{time.Hour, "hour", []string{"h", "hr"}},
		{day, "day", []string{"d"}},
		{7 * day, "week", []string{"w", "wk"}},
	} {
		if strings.HasPrefix(name, u.stem) || slices.Contains(u.short, name) {
			return u.length
		}
	}
	return 0
}
