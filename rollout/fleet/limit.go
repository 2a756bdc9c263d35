package fleet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/printable"
)

// A limit is an integer or a string. Fleet tells them apart: 0 halts, "0%" is 1, and "0" is an error.
type limit struct {
	count  int32
	text   string
	isText bool
}

func (l *limit) MarshalJSON() ([]byte, error) {
	if l.isText {
		return json.Marshal(l.text)
	}
	return json.Marshal(l.count)
}

func (l *limit) UnmarshalJSON(data []byte) error {
	if l.isText = bytes.HasPrefix(data, []byte(`"`)); l.isText {
		return json.Unmarshal(data, &l.text)
	}
	return json.Unmarshal(data, &l.count)
}

// A setting is a limit and where it came from.
type setting struct {
	limit
	path      string
	isDefault bool
}

func settingOf(path string, given *limit, fallback limit) setting {
	return setting{valueOr(given, fallback), path, given == nil}
}

// A bound is a setting resolved for a number of items.
type bound struct {
	setting
	items, max int
}

func (s setting) resolve(items int) (bound, error) {
	b := bound{setting: s, items: items, max: 1}
	if items == 0 {
		return b, nil
	}
	if !s.isText {
		b.max = min(max(int(s.count), 0), items)
		return b, nil
	}
	if n, err := strconv.Atoi(s.text); err == nil && n > 0 {
		b.max = n
		return b, nil
	}
	number, isPercent := strings.CutSuffix(s.text, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if !isPercent || err != nil {
		return b, fmt.Errorf("%s: the string %.80q is neither a positive integer nor a percentage", s.path, s.text)
	}
	if percent > 0 {
		b.max = max(int(int64(float64(items)*min(percent, 100))/100), 1)
	}
	return b, nil
}

// String gives the limit in effect and its source: "limit 1 (maxUnavailable 10% of 5)".
func (b bound) String() string {
	written := strconv.Itoa(int(b.count))
	if b.isText {
		written = printable.Name(b.text)
	}
	if strings.HasSuffix(b.text, "%") {
		written += fmt.Sprintf(" of %d", b.items)
	}
	return describeLimit(b.max, b.path, written, b.isDefault)
}

func describeLimit(n int, path, written string, isDefault bool) string {
	if isDefault {
		written += ", Fleet's default"
	}
	return fmt.Sprintf("limit %d (%s %s)", n, path, written)
}
