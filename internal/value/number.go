package value

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/jsonscan"
)

// Int returns a number that is whole and fits an int64.
func (v Value) Int() (int64, bool) {
	if v = v.Resolve(); v.Kind() != Number {
		return 0, false
	}
	if n, ok := v.smallInt(); ok {
		return n, true
	}
	var buf [32]byte
	n, err := strconv.ParseInt(string(v.AppendNumber(buf[:0])), 10, 64)
	return n, err == nil
}

// smallInt answers for the numbers that need no decimal arithmetic.
func (v Value) smallInt() (int64, bool) {
	switch v.t.class {
	case intClass:
		return v.rv.Int(), true
	case floatClass:
		// Above 2^24, JSON's shortest digits for a float32 may be another integer.
		f := v.rv.Float()
		return int64(f), f == math.Trunc(f) && math.Abs(f) <= 1<<24
	case numberClass:
		n, err := strconv.ParseInt(v.rv.String(), 10, 64)
		return n, err == nil
	default:
		return 0, false
	}
}

// AppendNumber appends the one spelling of a number's value. A float has the
// value of the shortest digits that identify it, which are what JSON writes.
func (v Value) AppendNumber(dst []byte) []byte {
	if v = v.Resolve(); v.Kind() != Number {
		return dst
	}
	if n, ok := v.smallInt(); ok {
		return strconv.AppendInt(dst, n, 10)
	}
	var text string
	switch v.t.class {
	case uintClass:
		return strconv.AppendUint(dst, v.rv.Uint(), 10)
	case floatClass:
		text = strconv.FormatFloat(v.rv.Float(), 'e', -1, v.t.goType.Bits())
	default:
		text = v.Spelling()
	}
	d, ok := ParseDecimal(text)
	if !ok {
		return append(dst, text...)
	}
	return d.Append(dst)
}

// Spelling returns the digits of a json.Number as written, and those of any other number.
func (v Value) Spelling() string {
	if v = v.Resolve(); v.t != nil && v.t.class == numberClass {
		return cmp.Or(v.rv.String(), "0")
	}
	return string(v.AppendNumber(nil))
}

func cutSign(s string) (negative bool, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[0] == '-', s[1:]
	}
	return false, s
}

// Decimal is the exact number Digits × 10^Exp. Digits has no zero at either
// end, so equal numbers are equal structs. The zero Decimal is 0.
type Decimal struct {
	Negative bool
	Digits   string
	Exp      int64
}

// ParseDecimal reads a signed decimal with an optional exponent, in linear time.
// It refuses an exponent of 2^59 or more.
func ParseDecimal(s string) (Decimal, bool) {
	negative, s := cutSign(s)
	whole, s := jsonscan.CutDigits(s)
	var fraction string
	if strings.HasPrefix(s, ".") {
		fraction, s = jsonscan.CutDigits(s[1:])
	}
	if whole == "" && fraction == "" {
		return Decimal{}, false
	}
	var exp int64
	if s != "" {
		var err error
		if exp, err = strconv.ParseInt(s[1:], 10, 60); err != nil || s[0] != 'e' && s[0] != 'E' {
			return Decimal{}, false
		}
	}
	return NewDecimal(negative, whole+fraction, exp-int64(len(fraction))), true
}

// NewDecimal returns digits × 10^exp.
func NewDecimal(negative bool, digits string, exp int64) Decimal {
	digits = strings.TrimLeft(digits, "0")
	trimmed := strings.TrimRight(digits, "0")
	if trimmed == "" {
		return Decimal{}
	}
	return Decimal{negative, trimmed, exp + int64(len(digits)-len(trimmed))}
}

// Append appends d as a JSON number: in full, unless that takes a long run of zeros.
func (d Decimal) Append(dst []byte) []byte {
	const zeros = "000000000000000000000"
	if d.Negative {
		dst = append(dst, '-')
	}
	switch point := int64(len(d.Digits)) + d.Exp; {
	case d.Digits == "":
		return append(dst, '0')
	case d.Exp > int64(len(zeros)) || -point > int64(len(zeros)):
		return strconv.AppendInt(append(append(dst, d.Digits...), 'e'), d.Exp, 10)
	case d.Exp >= 0:
		return append(append(dst, d.Digits...), zeros[:d.Exp]...)
	case point > 0:
		return append(append(append(dst, d.Digits[:point]...), '.'), d.Digits[point:]...)
	default:
		return append(append(append(dst, "0."...), zeros[:-point]...), d.Digits...)
	}
}

// Compare orders decimals by value.
func (d Decimal) Compare(e Decimal) int {
	if d.sign() != e.sign() {
		return cmp.Compare(d.sign(), e.sign())
	}
	magnitude := cmp.Compare(int64(len(d.Digits))+d.Exp, int64(len(e.Digits))+e.Exp)
	return d.sign() * cmp.Or(magnitude, strings.Compare(d.Digits, e.Digits))
}

func (d Decimal) sign() int {
	if d.Negative {
		return -1
	}
	return min(len(d.Digits), 1)
}
