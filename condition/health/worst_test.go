package health_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition/health"
)

func TestWorstRanksTheStates(t *testing.T) {
	assert.Equal(t, health.Verdict{State: health.Ready}, health.Worst())
	var verdicts []health.Verdict
	for _, state := range []health.State{health.Ready, health.Suspended, health.Unknown, health.Progressing, health.Terminating, health.Failed} {
		v := health.Verdict{Object: "Pod a", State: state, Reason: "Why", Message: "because"}
		verdicts = slices.Insert(verdicts, len(verdicts)/2, v)
		assert.Equal(t, v, health.Worst(verdicts...))
	}
	assert.Equal(t, health.Verdict{State: health.Ready}, health.Worst(health.Verdict{Object: "a", State: health.Ready}, health.Worst()))
	assert.Equal(t, health.Unknown, health.Worst(health.Worst(), health.Verdict{}).State)
	assert.Equal(t, health.Unknown, health.Worst(health.Verdict{State: "ready"}).State)
}

func TestWorstGroupsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for failures, want := range map[string]string{ // each is object:message, and the reason is the message
		"a:x b:x":                 "Failed x: a, b: x",
		"a:x a:x b:x":             "Failed x: a, b: x",
		"a:x b:x c:x d:x e:x":     "Failed x: a, b, c and 2 more: x",
		"a:y b:x c:y":             "Failed Failed: a, c: y; b: x",
		"a:x b:x c:x d:x z:y":     "Failed Failed: a, b and 2 more: x; z: y",
		"a:x b:y c:y d:y":         "Failed Failed: a: x; b, c and 1 more: y",
		"a:v b:w c:x d:y e:y f:v": "Failed Failed: a and 1 more: v; b: w; c: x; and 2 more",
		":x a:y":                  "Failed Failed: x; a: y",
	} {
		verdicts := []health.Verdict{{Object: "other", State: health.Progressing}}
		for failure := range strings.FieldsSeq(failures) {
			object, message, _ := strings.Cut(failure, ":")
			verdicts = append(verdicts, health.Verdict{Object: object, State: health.Failed, Reason: message, Message: message})
		}
		for range 20 {
			random.Shuffle(len(verdicts), reflect.Swapper(verdicts))
			before := slices.Clone(verdicts)
			require.Equal(t, want, show(health.Worst(verdicts...)))
			require.Equal(t, before, verdicts)
		}
	}
}
