package differential

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/normalize"
)

func (r random) quantity() string {
	digits := func() string { return r.run(3, "0", "1", "5", "000", "1024", "999999999", "9223372036854775807") }
	suffix := r.oneOf("", "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
	if r.IntN(5) == 0 {
		suffix = fmt.Sprint(r.oneOf("e", "E"), r.oneOf("", "+", "-"), r.IntN(30))
	}
	return r.oneOf("", "", "+", "-") + digits() + r.oneOf("", "."+digits()) + suffix
}

// Apimachinery reads a quantity with no digits, such as Gi, as zero. Steady compares that as it is written.
var hasDigits = regexp.MustCompile(`^[+-]?\.?\d`)

// Apimachinery may need minutes for these.
var hasLongExponent = regexp.MustCompile(`[eE][+-]?\d{4}`)

func TestQuantityValues(t *testing.T) {
	repeat(t, func(r random) bool {
		text := r.damage(r.quantity(), "e", "i", "K", "m", ".", "-", " ", "_")
		if hasLongExponent.MatchString(text) {
			return false
		}
		trimmed := strings.TrimSpace(text) // as its UnmarshalJSON does
		want, err := resource.ParseQuantity(trimmed)
		got, ok := quantity.Parse(text, quantity.Nano)
		require.Equal(t, err == nil && hasDigits.MatchString(trimmed), ok, "%q: %v", text, err)
		if !ok {
			return false
		}
		spelled := resource.MustParse(string(quantity.Append(nil, got)))
		require.Zero(t, want.Cmp(spelled), "%q is %v, not %v", text, want.AsDec(), spelled.AsDec())

		got, _ = quantity.Parse(text, quantity.Milli)
		spelled = resource.MustParse(string(quantity.Append(nil, got)))
		want.RoundUp(resource.Milli)
		require.Zero(t, want.Cmp(spelled), "%q rounds to %v, not %v", text, want.AsDec(), spelled.AsDec())
		return true
	})
}

func TestQuantityEquality(t *testing.T) {
	rule := normalize.MustCompile(normalize.Quantity("."))
	repeat(t, func(r random) bool {
		draw := func() string {
			return r.oneOf("1", "1000", "1024", "0.001", "1.024", "0") + r.oneOf("", "m", "k", "Ki", "M", "Mi", "e3", "e-3")
		}
		a, b := draw(), draw()
		x, y := resource.MustParse(a), resource.MustParse(b)
		same := x.Cmp(y) == 0

		equal, err := diff.Equal(a, b, rule)
		require.NoError(t, err)
		require.Equal(t, same, equal, "%s and %s as text", a, b)
		equal, err = diff.Equal(core.EmptyDirVolumeSource{SizeLimit: &x}, core.EmptyDirVolumeSource{SizeLimit: &y})
		require.NoError(t, err)
		require.Equal(t, same, equal, "%s and %s as Go values", a, b)
		return same
	})
}
