// Package quantity reads Kubernetes' resource quantities, such as 500m and 1Gi, exactly.
package quantity

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/value"
)

// The smallest units that the server keeps, as powers of ten.
const (
	Nano  = -9
	Milli = -3 // in a ResourceList
)

// maxLength keeps the arithmetic on one quantity quick. Longer text is no quantity.
const maxLength = 1024

const (
	decimalSuffixes = "num kMGTPE" // from 10^-9, in steps of three
	binarySuffixes  = "KMGTPE"
)

// Of reads a string or a number, rounded away from zero to a multiple of 10^unit.
func Of(v value.Value, unit int64) (value.Decimal, bool) {
	if v = v.Resolve(); v.Kind() == value.Number {
		return Parse(v.Spelling(), unit)
	}
	return Parse(v.Text(), unit)
}

// Parse reads text, rounded away from zero to a multiple of 10^unit.
func Parse(text string, unit int64) (value.Decimal, bool) {
	if text = strings.TrimSpace(text); text == "" || len(text) > maxLength {
		return value.Decimal{}, false
	}
	number, tens, twos := cutSuffix(text)
	if len(number) < len(text) && strings.ContainsAny(number, "eE") {
		return value.Decimal{}, false
	}
	d, ok := value.ParseDecimal(number)
	if !ok || d.Digits == "" {
		return d, ok
	}
	if d.Exp += tens; twos > 0 {
		d = shift(d, twos)
	}
	return roundUp(d, unit), true
}

// Millis reads a quantity of a ResourceList in thousandths, if that fits an int64.
func Millis(v value.Value) (int64, bool) {
	d, ok := Of(v, Milli)
	if !ok || d.Digits == "" {
		return 0, ok
	}
	d.Exp -= Milli
	n, ok := whole(d)
	if d.Negative {
		return -int64(n), ok
	}
	return int64(n), ok
}

func cutSuffix(text string) (number string, tens int64, twos uint) {
	last := len(text) - 1
	if i := strings.IndexByte(decimalSuffixes, text[last]); i >= 0 {
		return text[:last], int64(3*i + Nano), 0
	}
	if last > 0 && text[last] == 'i' {
		if i := strings.IndexByte(binarySuffixes, text[last-1]); i >= 0 {
			return text[:last-1], 0, uint(10 * (i + 1))
		}
	}
	return text, 0, 0
}

// shift multiplies by 2^n. As in Kubernetes, the result stops at the largest int64.
func shift(d value.Decimal, n uint) value.Decimal {
	var digits string
	if small, err := strconv.ParseUint(d.Digits, 10, 64); err == nil && bits.LeadingZeros64(small) >= int(n) {
		digits = strconv.FormatUint(small<<n, 10)
	} else {
		large := bigInt(d.Digits)
		digits = large.Lsh(large, n).String()
	}
	shifted := value.NewDecimal(false, digits, d.Exp)
	if largest := (value.Decimal{Digits: "9223372036854775807"}); shifted.Compare(largest) > 0 {
		shifted = largest
	}
	shifted.Negative = d.Negative
	return shifted
}

func roundUp(d value.Decimal, unit int64) value.Decimal {
	if d.Exp >= unit {
		return d
	}
	// The digits that are cut end in a nonzero one, so rounding always adds a unit.
	kept := bigInt("0" + d.Digits[:max(0, int64(len(d.Digits))-(unit-d.Exp))])
	return value.NewDecimal(d.Negative, kept.Add(kept, big.NewInt(1)).String(), unit)
}

func bigInt(digits string) *big.Int {
	n, _ := new(big.Int).SetString(digits, 10)
	return n
}

// Append appends the one spelling of d's value: the shorter of its decimal and
// binary forms, each with the largest suffix that leaves a whole number.
func Append(dst []byte, d value.Decimal) []byte {
	const largest = 18 // the exponent of E
	if d.Digits == "" || d.Exp < Nano || d.Exp > largest+2 {
		return d.Append(dst)
	}
	if d.Negative {
		dst = append(dst, '-')
	}
	start, step, zeros := len(dst), (d.Exp-Nano)/3, (d.Exp-Nano)%3
	dst = append(append(dst, d.Digits...), "00"[:zeros]...)
	if suffix := decimalSuffixes[step]; suffix != ' ' {
		dst = append(dst, suffix)
	}
	n, ok := whole(d)
	if steps := min(bits.TrailingZeros64(n)/10, len(binarySuffixes)); ok && steps > 0 {
		var buf [24]byte
		binary := append(strconv.AppendUint(buf[:0], n>>(10*steps), 10), binarySuffixes[steps-1], 'i')
		if len(binary) <= len(dst)-start {
			return append(dst[:start], binary...)
		}
	}
	return dst
}

// whole returns the magnitude of d, if it is a whole number that fits an int64.
func whole(d value.Decimal) (uint64, bool) {
	if d.Exp < 0 || int64(len(d.Digits))+d.Exp > 19 {
		return 0, false
	}
	n, err := strconv.ParseUint(d.Digits, 10, 64)
	for range d.Exp {
		n *= 10
	}
	return n, err == nil && n <= math.MaxInt64
}
