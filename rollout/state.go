package rollout

import "time"

// State is what the caller knows about a rollout now.
type State struct {
	// Revision is what every target should run. It must not be empty.
	Revision string
	// Targets may come in any order.
	Targets []Target
	// Repair marks a rollback. While it equals Revision, broken targets get it past gates, approvals and limits.
	// Paused and offline targets still do not, nor any before its NotBefore.
	Repair string
	// Passed is the previous [Plan.Passed], and Approved holds the approvals of Manual or empty partitions.
	// Both map a partition's name to a revision, so an entry for another revision does nothing.
	Passed, Approved map[string]string
}

// A Target is something that runs a revision.
//
// To hand it one, set Assigned and AssignedAt, and clear Failed. A target that was handed another revision than the
// rollout's is outdated; it is also broken unless it is ready on that one. A new target has neither Assigned nor Applied.
type Target struct {
	Name   string // unique and not empty
	Labels map[string]string

	Assigned string // the revision handed to it
	Applied  string // the revision that it reports
	Ready    bool   // describes Applied
	Failed   bool   // describes Assigned, and outweighs Ready
	Message  string // its own account of trouble, repeated in explanations

	Paused  bool // it is handed nothing
	Offline bool // it is handed nothing, and its Ready is not believed; see [OfflinePolicy]
	Exempt  bool // it is updated when its partition starts, but never counted or timed

	AssignedAt time.Time // needed for a soak or a deadline
	ReadyAt    time.Time // when it last became ready; needed for a soak

	// NotBefore is when its maintenance window opens; zero means that it is open. Until then the target is handed
	// nothing and takes no slot, but holds its partition's gate. It has no effect once the target has the revision.
	// Decide does not know when a window ends, so move NotBefore on to the next one then.
	NotBefore time.Time `json:",omitzero"`
}

func (t *Target) readyOn(revision string) bool { return t.Applied == revision && t.Ready }

func (t *Target) broken() bool {
	if t.Assigned == "" {
		return t.Applied != "" && !t.Ready
	}
	return t.Failed || !t.readyOn(t.Assigned)
}
