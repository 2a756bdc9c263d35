package quantity_test

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/quantity"
	"github.com/steady/steady/internal/value"
)

// spellings holds a text, its one spelling, and that in a ResourceList.
var spellings = [][3]string{
	{"0", "0", "0"},
	{"-0.0Gi", "0", "0"},
	{"+1", "1", "1"},
	{"1000m", "1", "1"},
	{" 1. ", "1", "1"},
	{".5", "500m", "500m"},
	{"0012e2", "1200", "1200"},
	{"1E3", "1k", "1k"},
	{"1E", "1E", "1E"},
	{"1024Mi", "1Gi", "1Gi"},
	{"1073741824", "1Gi", "1Gi"},
	{"1.5Gi", "1536Mi", "1536Mi"},
	{"-2048", "-2Ki", "-2Ki"},
	{"1000Ki", "1024k", "1024k"},
	{"0.1Ki", "102400m", "102400m"},
	{"100u", "100u", "1m"},
	{"0.1n", "1n", "1m"},
	{"-1.0001", "-1000100u", "-1001m"},
	{"0.9999999999", "1", "1"},
	{"7Ei", "7Ei", "7Ei"},
	{"8Ei", "9223372036854775807", "9223372036854775807"},
	{"-123456789012345678901Ki", "-9223372036854775807", "-9223372036854775807"},
	{"100E", "100E", "100E"},
	{"1000E", "1000000000000000000000", "1000000000000000000000"},
	// These would take gigabytes if they were written out.
	{"1e999999999", "1e999999999", "1e999999999"},
	{"10e999999998", "1e999999999", "1e999999999"},
	{"1e-999999999", "1n", "1m"},
	{"0e999999999", "0", "0"},
}

var refused = []string{
	"", " ", "m", "Ki", "i", ".", "-", "1K", "1ki", "1mi", "1 m", "1 Gi", "1Gi1", "1e", "1e1.5", "1e3k", "1e3Ki", "1ee3",
	"0x10", "1_000", "1,5", "--1", "NaN", "Inf", "١", "1e99999999999999999999", strings.Repeat("1", 2000),
}

func spell(d value.Decimal) string { return string(quantity.Append(nil, d)) }

func TestSpelling(t *testing.T) {
	for _, row := range spellings {
		for i, unit := range []int64{quantity.Nano, quantity.Milli} {
			d, ok := quantity.Parse(row[0], unit)
			require.True(t, ok, row[0])
			assert.Equal(t, row[i+1], spell(d), "%q in units of 1e%d", row[0], unit)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range refused {
		_, ok := quantity.Parse(text, quantity.Nano)
		assert.False(t, ok, "%q", text)
	}
}

func TestOfReadsStringsAndNumbers(t *testing.T) {
	text := "1500m"
	for _, x := range []any{text, &text, 1.5, float32(1.5), json.Number("15e-1")} {
		d, ok := quantity.Of(value.Of(x), quantity.Nano)
		require.True(t, ok, "%T", x)
		assert.Equal(t, text, spell(d), "%T", x)
	}
	for _, x := range []any{nil, true, []any{1}, map[string]any{}} {
		_, ok := quantity.Of(value.Of(x), quantity.Nano)
		assert.False(t, ok, "%T", x)
	}
}

func TestMillis(t *testing.T) {
	for text, want := range map[string]int64{"0": 0, "100u": 1, "-1.5": -1500, "1Ki": 1024000, "9223372036854775807m": 1<<63 - 1} {
		got, ok := quantity.Millis(value.Of(text))
		require.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "9223372036854775808m", "1E", "1e999999999"} {
		_, ok := quantity.Millis(value.Of(text))
		assert.False(t, ok, text)
	}
}

var grammar = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+))(?:([numkMGTPE])|([KMGTPE])i|[eE]([+-]?\d+))?$`)

// slowNanos is the obvious way to read a quantity. It gives up on a large exponent.
func slowNanos(parts []string) (*big.Int, bool) {
	exponent, err := strconv.Atoi(parts[4])
	if parts[4] != "" && (err != nil || exponent < -2000 || exponent > 2000) {
		return nil, false
	}
	exponent += map[string]int{"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}[parts[2]]
	x, _ := new(big.Rat).SetString(strings.TrimLeft(parts[1], "+-") + "e" + strconv.Itoa(exponent+9))
	if parts[3] != "" {
		x.Mul(x, big.NewRat(1<<(10*(1+strings.Index("KMGTPE", parts[3]))), 1))
		if most, _ := new(big.Rat).SetString("9223372036854775807e9"); x.Cmp(most) > 0 {
			x = most
		}
	}
	nanos, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	nanos.Add(nanos, big.NewInt(int64(rest.Sign())))
	if parts[1][0] == '-' {
		nanos.Neg(nanos)
	}
	return nanos, true
}

func FuzzParse(f *testing.F) {
	for _, row := range spellings {
		f.Add(row[0])
	}
	for _, text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := quantity.Parse(text, quantity.Nano)
		parts := grammar.FindStringSubmatch(strings.TrimSpace(text))
		if parts == nil || len(text) > 500 {
			require.True(t, parts != nil || !ok, "accepted outside the grammar")
			return
		}
		if nanos, small := slowNanos(parts); small {
			require.True(t, ok)
			want, _ := value.ParseDecimal(nanos.String() + "e-9")
			require.Equal(t, want, d)
		}
		if ok && d.Exp < 1e15 {
			again, ok := quantity.Parse(spell(d), quantity.Nano)
			require.True(t, ok, spell(d))
			require.Equal(t, d, again, "the spelling has another value")
		}
	})
}
