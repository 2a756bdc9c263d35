package rollout

import "github.com/steady/steady/selector"

// Strategy says how a revision spreads. It can be a field of a custom resource.
// The zero value updates all targets as one partition, a quarter at a time.
type Strategy struct {
	// MaxUnavailable is the pace of each partition that sets none of its own: how many of its targets may be
	// unavailable at once. The default is 25%, and 0 halts the rollout.
	// +optional
	MaxUnavailable Limit `json:"maxUnavailable,omitempty"`

	// MaxUnavailablePartitions is how many partitions that are held only by failures may be passed over, once the
	// revision is proved in another. The default is 0. A percentage is of all partitions, "rest" included.
	// +optional
	MaxUnavailablePartitions Limit `json:"maxUnavailablePartitions,omitempty"`

	// Partitions are updated in order. A target belongs to the first that it matches; those that match none form a
	// last partition, named "rest".
	// +optional
	// +listType=atomic
	Partitions []Partition `json:"partitions,omitempty"`

	// Offline says which offline targets are excused: Skip (the default) excuses those that were not handed this
	// revision, and Count none. Ignore is like Skip until some target has proved the revision, and then excuses all.
	// The others count as unavailable and hold their partition's gate.
	// +optional
	Offline OfflinePolicy `json:"offline,omitempty"`

	// DeadlineSeconds is how long after its assignment a target that is not ready counts as failed. From then on,
	// one that is offline and not excused counts against Tolerate too, even if it was ready before. 0 means never.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	DeadlineSeconds int32 `json:"deadlineSeconds,omitempty"`

	// MaxUnavailableTotal protects a quorum that spans partitions. While this many targets are unavailable in all
	// partitions together, passed ones too, no available target is handed the revision. Tolerated failures count, and
	// so do offline targets unless Offline is Ignore. A percentage is of all targets. Unset is no limit.
	// Broken targets count even behind a closed gate, so one of them can hold the whole rollout.
	// +optional
	MaxUnavailableTotal Limit `json:"maxUnavailableTotal,omitempty"`
}

// A Partition is one stage of a rollout. A target must meet all of Names, Selector and Share that are set,
// so a partition with none of them takes every target that is left.
//
// An empty partition passes, unless it is Manual, or has a soak while no target has proved the revision. Then it stays
// closed until it is approved, since its selector may be misspelt.
type Partition struct {
	// Name must be unique, and not "rest".
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`

	// Names lists targets by name. If none of them exists, the partition's gate stays closed.
	// +optional
	// +listType=atomic
	Names []string `json:"names,omitempty"`

	// Selector picks targets by their labels.
	// +optional
	Selector *selector.Spec `json:"selector,omitempty"`

	// Share picks about this percentage of all targets, by a stable hash of their names. Shares are cumulative:
	// after a partition with 10, one with 50 takes the next 40 percent. A target is picked if the first eight
	// bytes of the SHA-256 of its name, as a big-endian number modulo 100, are below Share.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Share int32 `json:"share,omitempty"`

	// MaxUnavailable is this partition's pace. The default is the strategy's.
	// +optional
	MaxUnavailable Limit `json:"maxUnavailable,omitempty"`

	// Tolerate is how many targets may be left behind that have failed, or are offline past the deadline. The default is 0.
	// +optional
	Tolerate Limit `json:"tolerate,omitempty"`

	// SoakSeconds is how long a target must stay ready to prove the revision. It keeps its slot until then.
	// The soak runs from the later of its assignment and the time when it last became ready.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	SoakSeconds int32 `json:"soakSeconds,omitempty"`

	// Manual makes the partition start only once the revision is approved for it.
	// +optional
	Manual bool `json:"manual,omitempty"`
}

// OfflinePolicy says which offline targets are excused. An excused target takes no slot in its partition, holds no gate
// and proves nothing. No offline target is ever handed a revision, excused or not.
//
// +kubebuilder:validation:Enum=Skip;Count;Ignore
type OfflinePolicy string

// The offline policies. The empty one is SkipOffline.
const (
	SkipOffline   OfflinePolicy = "Skip"   // excuse those that were not handed this revision, which cannot have broken them
	CountOffline  OfflinePolicy = "Count"  // excuse none
	IgnoreOffline OfflinePolicy = "Ignore" // excuse all, but those with this revision only once some target has proved it
)
