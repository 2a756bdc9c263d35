package differential

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/steady/steady/condition"
)

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 678, time.FixedZone("east", 3600))

func (r random) reason() string {
	s := r.oneOf("A", "b") + r.run(3, "c", "D", "9", "_", ",e", ":f")
	if r.IntN(10) == 0 {
		s += strings.Repeat("x", 1023-len(s)+r.IntN(3))
	}
	return r.damage(s, "1", "_", ",", ":", "-", " ", "é", "\n")
}

// message is sometimes about as long as a message may be, and may hold what is not UTF-8.
func (r random) message() string {
	s := r.run(6, "a", " ", "é", "世", "😀", "\xff", "\n", "<", "\x00")
	if r.IntN(20) == 0 {
		s = strings.Repeat("x", 32<<10-r.IntN(8)) + s
	}
	return s
}

func TestDefineAcceptsWhatKubernetesDoes(t *testing.T) {
	repeat(t, func(r random) bool {
		d := condition.Definition{Type: r.key(), Reason: r.reason(), Checks: []string{"Failed"}}
		refusals := metavalidation.ValidateCondition(metav1.Condition{
			Type: d.Type, Reason: d.Reason, Status: metav1.ConditionTrue, LastTransitionTime: metav1.NewTime(epoch),
		}, nil)
		_, err := condition.Define(d)
		valid := len(refusals) == 0 && len(d.Type) <= 316 // the schema that CRDs get is one byte stricter
		require.Equal(t, valid, err == nil, "%q, %q: apimachinery says %v, Steady %v", d.Type, d.Reason, refusals, err)
		return err == nil
	})
}

// Whatever was stored and whatever is reported, the conditions are valid and marshal as Kubernetes' own do.
func TestConditionsAreValid(t *testing.T) {
	set := condition.MustDefine(
		condition.Definition{Type: "example.com/Pressure", Problem: true, Reason: "Fine", Checks: []string{"Full"}, Reasons: []string{"Slow"}},
		condition.Definition{Type: "Ready", Reason: "Ready", Needs: []string{"example.com/Pressure"}},
	).WithClock(func() time.Time { return epoch })

	repeat(t, func(r random) bool {
		var stored []metav1.Condition
		for range r.IntN(3) {
			stored = append(stored, metav1.Condition{
				Type:               r.oneOf("Ready", "example.com/Pressure"),
				Status:             metav1.ConditionStatus(r.oneOf("True", "False", "Unknown", "true", "")),
				Reason:             r.oneOf("Full", "Fine", "", r.reason()),
				Message:            r.message(),
				ObservedGeneration: r.Int64N(3) - 1,
				LastTransitionTime: []metav1.Time{{}, metav1.NewTime(epoch)}[r.IntN(2)],
			})
		}
		machine := set.NewMachine()
		require.NoError(t, machine.Restore(stored))
		for range r.IntN(3) {
			failure := errors.New(r.message())
			result := []error{nil, failure, condition.Unsure(failure), condition.Because("Slow", failure)}[r.IntN(4)]
			_, err := machine.Report("example.com/Pressure", "Full", result)
			require.NoError(t, err)
		}
		_, err := machine.Apply(&stored)
		require.NoError(t, err)

		wire, err := json.Marshal(stored)
		require.NoError(t, err)
		var received []metav1.Condition
		require.NoError(t, json.Unmarshal(wire, &received))
		require.Empty(t, metavalidation.ValidateConditions(received, nil))

		ours, err := json.Marshal(machine.Conditions())
		require.NoError(t, err)
		received = nil
		require.NoError(t, json.Unmarshal(ours, &received))
		require.Empty(t, metavalidation.ValidateConditions(received, nil))
		theirs, err := json.Marshal(received)
		require.NoError(t, err)
		require.Equal(t, string(theirs), string(ours))
		return received[1].Status == metav1.ConditionTrue
	})
}
