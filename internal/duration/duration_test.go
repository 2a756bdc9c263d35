package duration_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/duration"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "-1.5h": -90 * time.Minute, "1d": 24 * time.Hour, "1w1d": 192 * time.Hour,
		"2 Days 3hr": 51 * time.Hour, "1 min 5 seconds": 65 * time.Second, "3 µs": 3 * time.Microsecond,
	} {
		got, ok := duration.Parse(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "1", "d", "1.5d", "-1d", "1d 2", "1 month", "1d 3 hrs", "every 1d", "99999999w", "15000w 15000w", "٣d"} {
		_, ok := duration.Parse(text)
		assert.False(t, ok, text)
	}
}
