package rollout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/exp/constraints"
)

// A Limit is a count such as "3" or a whole percentage such as "10%". The empty Limit is unset.
// In JSON a count is a number and a percentage a string.
//
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:Pattern=`^([0-9]{1,9}|(100|[0-9]{1,2})%)$`
type Limit string

// Count returns a limit of n. [Decide] refuses a negative one, or one that does not fit an int32.
func Count[T constraints.Integer](n T) Limit { return Limit(fmt.Sprintf("%d", n)) }

// Percent returns a limit of p percent. It rounds down, but a positive share is at least 1.
// [Decide] refuses one below 0 or above 100.
func Percent[T constraints.Integer](p T) Limit { return Count(p) + "%" }

// MarshalJSON writes a count as a number, and anything else as a string.
func (l Limit) MarshalJSON() ([]byte, error) {
	if n, err := strconv.ParseInt(string(l), 10, 64); err == nil && Count(n) == l {
		return []byte(l), nil
	}
	return json.Marshal(string(l))
}

// UnmarshalJSON reads an integer or a string; null changes nothing. It leaves judging the value to [Decide],
// because an object that cannot be decoded stops a controller from listing any of its kind.
func (l *Limit) UnmarshalJSON(data []byte) error {
	var n int64
	switch {
	case string(data) == "null" || json.Unmarshal(data, (*string)(l)) == nil:
	case json.Unmarshal(data, &n) == nil:
		*l = Count(n)
	default:
		return fmt.Errorf("rollout: %s is neither a count nor a percentage", showName(string(data)))
	}
	return nil
}

// A limit is a valid Limit, and the setting that it came from.
type limit struct {
	setting string
	n       int
	percent bool
}

// parse returns fallback if l is unset.
func (l Limit) parse(setting string, fallback limit) (limit, error) {
	if l == "" {
		fallback.setting = cmp.Or(fallback.setting, setting)
		return fallback, nil
	}
	number, percent := strings.CutSuffix(string(l), "%")
	digits, negative := strings.CutPrefix(number, "-")
	n, err := strconv.ParseUint(digits, 10, 31)

	var fault string
	switch {
	case digits == "" || strings.Trim(digits, "0123456789") != "":
		fault = "is neither a count nor a whole percentage"
	case negative:
		fault = "is negative"
	case percent && n > 100:
		fault = "is over 100%"
	case err != nil:
		fault = "is too large"
	default:
		return limit{setting, int(n), percent}, nil
	}
	return limit{}, fmt.Errorf("%s: \"%s\" %s", setting, showName(string(l)), fault)
}

// of resolves l for size items.
func (l limit) of(size int) int {
	if !l.percent || l.n == 0 {
		return l.n
	}
	return max(1, int(int64(size)*int64(l.n)/100))
}

// describe gives the limit in effect and its source: "limit 1 (maxUnavailable 25% of 5)".
func (l limit) describe(size int) string {
	if l.percent {
		return fmt.Sprintf("limit %d (%s %d%% of %d)", l.of(size), l.setting, l.n, size)
	}
	return fmt.Sprintf("limit %d (%s %[1]d)", l.n, l.setting)
}
