package diff_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

func TestWatchdogChurn(t *testing.T) {
	salted := func(w *watchedObject, i int) {
		w.write(widgetWith(object{"user": "admin", "hash": i}), normalize.Secret("spec.hash"))
	}
	for name, c := range map[string]struct {
		churn int
		every time.Duration
		pass  func(w *watchedObject, i int)
		first int // 0 if it must stay quiet
		cause string
	}{
		"off":                      {pass: salted},
		"negative":                 {churn: -1, pass: salted},
		"a salted hash":            {churn: 5, pass: salted, first: 5, cause: "keeps changing"},
		"one write is no loop":     {churn: 1, pass: salted, first: 2, cause: "keeps changing"},
		"more than is kept anyway": {churn: 200, pass: salted, first: 200, cause: "keeps changing"},
		"too slow for the window":  {churn: 5, every: 3 * time.Minute, pass: salted},
		"a stale cache":            {churn: 2, pass: func(w *watchedObject, _ int) { w.send(widgetWith(object{"user": "admin", "hash": 1})) }},
		"the same write": {
			churn: 2, every: time.Minute, first: 2, cause: "the same write",
			pass: func(w *watchedObject, _ int) { w.send(widgetWith(object{"user": "admin", "hash": 1})) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := &watchedObject{t: t, dog: &diff.Watchdog{Churn: c.churn}, every: c.every}
			w.store(widgetWith(object{"user": "admin"}))
			for i := range 210 {
				c.pass(w, i)
			}
			require.Equal(t, c.first, w.first)
			if c.first > 0 {
				assert.Equal(t, []string{"spec.hash"}, w.alarm.Paths)
				assert.False(t, w.alarm.Flapping)
				assert.ErrorContains(t, w.alarm, c.cause)
			}
		})
	}
}
