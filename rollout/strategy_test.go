package rollout_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

func fullStrategy() *rollout.Strategy {
	return &rollout.Strategy{
		MaxUnavailable: "10%", MaxUnavailablePartitions: "1", Offline: rollout.CountOffline, DeadlineSeconds: 600,
		Partitions: []rollout.Partition{{
			Name: "p", Names: []string{"a"}, Selector: &selector.Spec{MatchLabels: selector.Labels{"k": "v"}}, Share: 5,
			MaxUnavailable: "2", Tolerate: "0", SoakSeconds: 60, Manual: true,
		}},
	}
}

// assertStoredAs checks both directions of a stored format.
func assertStoredAs[T any](t *testing.T, v T, text string) {
	t.Helper()
	data, err := json.Marshal(v)
	require.NoError(t, err)
	assert.Equal(t, text, string(data))
	var back T
	require.NoError(t, json.Unmarshal(data, &back))
	assert.Equal(t, v, back)
}

func TestJSONIsPinned(t *testing.T) {
	assertStoredAs(t, rollout.Strategy{}, `{}`)
	assertStoredAs(t, fullStrategy(), `{"maxUnavailable":"10%","maxUnavailablePartitions":1,"partitions":[{"name":"p",`+
		`"names":["a"],"selector":{"matchLabels":{"k":"v"}},"share":5,"maxUnavailable":2,"tolerate":0,`+
		`"soakSeconds":60,"manual":true}],"offline":"Count","deadlineSeconds":600}`)
	assertStoredAs(t, rollout.Strategy{MaxUnavailableTotal: "1"}, `{"maxUnavailableTotal":1}`)
	assertStoredAs(t, rollout.PartitionStatus{Name: "p", Size: 4, Done: 3, MaxUnavailable: 1},
		`{"name":"p","size":4,"done":3,"unavailable":0,"maxUnavailable":1,"passed":false}`)
	assertStoredAs(t, rollout.Target{Name: "a"}, `{"Name":"a","Labels":null,"Assigned":"","Applied":"","Ready":false,"Failed":false,`+
		`"Message":"","Paused":false,"Offline":false,"Exempt":false,"AssignedAt":"0001-01-01T00:00:00Z","ReadyAt":"0001-01-01T00:00:00Z"}`)
	assertStoredAs(t, []rollout.Limit{"", "-1", "03", "+3", "ten"}, `["",-1,"03","+3","ten"]`)
}

func TestLimitUnmarshal(t *testing.T) {
	l := rollout.Count(1)
	require.NoError(t, json.Unmarshal([]byte("null"), &l))
	for _, text := range []string{"1.5", "true", "{}", "[1]"} {
		assert.ErrorContains(t, json.Unmarshal([]byte(text), &l), text+" is neither")
	}
	assert.Equal(t, rollout.Count(1), l)
}

func TestDeepCopy(t *testing.T) {
	s := fullStrategy()
	clone, partition := s.DeepCopy(), s.Partitions[0].DeepCopy()
	s.Partitions[0].Name = "z"
	s.Partitions[0].Names[0] = "z"
	s.Partitions[0].Selector.MatchLabels["k"] = "z"
	assert.Equal(t, fullStrategy(), clone)
	assert.Equal(t, &fullStrategy().Partitions[0], partition)

	status := &rollout.PartitionStatus{Name: "p"}
	assert.Equal(t, status, status.DeepCopy())
	assert.NotSame(t, status, status.DeepCopy())
	assert.Nil(t, (*rollout.Strategy)(nil).DeepCopy())
}
