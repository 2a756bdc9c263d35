package value_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/value"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -0.5e+3, true, null, {}], "b": "\u00e9\ud83d\ude00\/\n"}`, `{"a":1,"a":2}`, `"\ud83d"`, "\"\xff\"",
		`[1,]`, `{"a" 1}`, `01`, `1 2`, `"\x"`, "\"\n\"", `tru`, ``, "1\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := value.Decode(data)
		if errors.Is(err, value.ErrTooDeep) {
			return
		}
		require.Equal(t, json.Valid(data), err == nil)
		if err != nil {
			return
		}

		_, err = value.Of(got).Plain()
		require.NoError(t, err)

		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&want))
		if !strings.Contains(fmt.Sprint(want), "\ufffd") { // there Decode keeps what encoding/json replaces
			require.Equal(t, want, got)
		}
	})
}

func FuzzDecimal(f *testing.F) {
	f.Add("10e-1", "1.000")
	f.Add("-0", "0e9")
	f.Add("1e21", "1e22")
	f.Add("-.5", "-0.49e-30")
	small := regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	f.Fuzz(func(t *testing.T, a, b string) {
		x, okX := value.ParseDecimal(a)
		y, okY := value.ParseDecimal(b)
		if !small.MatchString(a) || !small.MatchString(b) {
			return
		}
		require.True(t, okX && okY)
		exact := func(text string) *big.Rat {
			r, ok := new(big.Rat).SetString(text)
			require.True(t, ok, text)
			return r
		}
		require.Equal(t, exact(a).Cmp(exact(b)), x.Compare(y))
		require.Equal(t, x.Compare(y) == 0, x == y)
		require.Zero(t, exact(a).Cmp(exact(string(x.Append(nil)))))
	})
}
