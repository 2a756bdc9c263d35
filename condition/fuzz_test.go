package condition_test

import (
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

// Whatever is stored, Reconcile refuses it or makes it valid in one write.
func FuzzReconcile(f *testing.F) {
	f.Add(`{}`, "", byte(0))
	f.Add(`{"metadata":{"generation":2},"status":{"observedGeneration":2,"conditions":[null,`+
		`{"type":"Deployed","status":"False","reason":"x y","message":1,"lastTransitionTime":"0000-01-01T00:00:00Z"},`+
		`{"type":"Ready","status":"True","observedGeneration":-1},{"type":"Ready","status":"Unknown"}]}}`, "a\xff", byte(1))
	f.Add(`{"status":{"conditions":[{"type":"Pressure","status":"Unknown","observedGeneration":"1"}]}}`, "m", byte(6))
	f.Fuzz(func(t *testing.T, data, message string, flags byte) {
		var object map[string]any
		if json.Unmarshal([]byte(data), &object) != nil {
			t.Skip()
		}
		set, writes := app(), 0
		for range 2 {
			_, err := set.Reconcile(&object, func(m *condition.Machine) error {
				if flags&1 != 0 {
					report(t, m, "Deployed", "BadSpec", nil)
				}
				if flags&2 != 0 {
					report(t, m, "Pressure", "DiskFull", errors.New(message))
				}
				if flags&4 != 0 {
					return errBoom
				}
				return nil
			}, func() error { writes++; return nil })
			if err != nil && !errors.Is(err, errBoom) {
				require.Zero(t, writes, err)
				return
			}
			object = *decode(t, encode(t, object), new(map[string]any))
		}
		require.LessOrEqual(t, writes, 1)
		for _, d := range appDefinitions() {
			c := get(t, object, d.Type)
			require.Regexp(t, `^[A-Za-z]([\w,:]*\w)?$`, c.Reason)
			require.True(t, utf8.ValidString(c.Message) && len(c.Message) <= 32768 && !c.LastTransitionTime.IsZero(), c)
		}
	})
}
