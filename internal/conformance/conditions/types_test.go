package conditions

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/steady/steady/condition"
)

func TestMarksSurviveAnAggregate(t *testing.T) {
	set := condition.MustDefine(condition.Definition{Type: "Up", Reason: "Fine", Checks: []string{"Down"}, Reasons: []string{"Progressing"}})
	failure := errors.New("no answer")
	unsure, because := condition.Unsure(failure), condition.Because("Progressing", failure)
	for want, errs := range map[string][]error{
		"True Fine":            {nil},
		"Unknown Undetermined": {unsure, nil, utilerrors.NewAggregate([]error{unsure})},
		"False Progressing":    {unsure, because},
		"False Down":           {unsure, failure},
	} {
		m := set.NewMachine()
		_, err := m.Report("Up", "Down", utilerrors.NewAggregate(errs))
		require.NoError(t, err)
		var list []metav1.Condition
		_, err = m.Apply(&list)
		require.NoError(t, err)
		assert.Equal(t, want, string(list[0].Status)+" "+list[0].Reason)
	}
}
