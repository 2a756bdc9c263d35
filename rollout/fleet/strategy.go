package fleet

import (
	"encoding/json"
	"fmt"

	"github.com/steady/steady/selector"
)

// Strategy is the rolloutStrategy of a fleet.yaml or a Bundle, and has the same JSON. It is immutable.
// The zero value is Fleet's defaults.
type Strategy struct{ spec strategySpec }

type strategySpec struct {
	MaxUnavailable           *limit          `json:"maxUnavailable,omitempty"`
	MaxUnavailablePartitions *limit          `json:"maxUnavailablePartitions,omitempty"`
	AutoPartitionSize        *limit          `json:"autoPartitionSize,omitempty"`
	AutoPartitionThreshold   *int            `json:"autoPartitionThreshold,omitempty"`
	MaxNew                   *int            `json:"maxNew,omitempty"`
	Partitions               []partitionSpec `json:"partitions,omitempty"`
}

type partitionSpec struct {
	Name                 string         `json:"name,omitempty"`
	MaxUnavailable       *limit         `json:"maxUnavailable,omitempty"`
	ClusterName          string         `json:"clusterName,omitempty"`
	ClusterSelector      *selector.Spec `json:"clusterSelector,omitempty"`
	ClusterGroup         string         `json:"clusterGroup,omitempty"`
	ClusterGroupSelector *selector.Spec `json:"clusterGroupSelector,omitempty"`
}

// MarshalJSON writes the settings that were given, and no defaults.
func (s Strategy) MarshalJSON() ([]byte, error) { return json.Marshal(s.spec) }

// UnmarshalJSON replaces s. Like Fleet, it ignores unknown keys and leaves judging the values to [Decide].
func (s *Strategy) UnmarshalJSON(data []byte) error {
	var spec strategySpec // a new one, since copies of s share the old one's pointers
	if err := json.Unmarshal(data, &spec); err != nil {
		return fmt.Errorf("fleet: %w", err)
	}
	s.spec = spec
	return nil
}

func (s *strategySpec) maxUnavailable() setting {
	return settingOf("maxUnavailable", s.MaxUnavailable, limit{text: "100%", isText: true})
}

func (s *strategySpec) maxUnavailablePartitions() setting {
	return settingOf("maxUnavailablePartitions", s.MaxUnavailablePartitions, limit{})
}

func (s *strategySpec) autoPartitionSize() setting {
	return settingOf("autoPartitionSize", s.AutoPartitionSize, limit{text: "25%", isText: true})
}

func (s *strategySpec) autoPartitionThreshold() int { return valueOr(s.AutoPartitionThreshold, 200) }

func (s *strategySpec) maxNew() int { return valueOr(s.MaxNew, 50) }

func valueOr[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}
