package rollout

import "time"

// A Plan is the answer of [Decide]. Its counts and gates are as they stand once Update has been carried out.
// It shares no mutable memory with the inputs, and may be read concurrently.
type Plan struct {
	Phase      Phase
	Update     []string          // hand these the revision now; sorted
	Targets    []Decision        // one for each target, sorted by name
	Partitions []PartitionStatus // in order, ending with "rest" even if that is empty
	// Passed is for the next [State], in place of the old map. It keeps a gate open when a member joins, restarts or
	// goes offline. Failures beyond Tolerate remove the record, and a member that stops being ready after its deadline
	// is such a failure until it recovers. An empty partition is not recorded, as it has proved nothing. Never nil.
	Passed map[string]string
	// Recheck is when a window opens, a soak ends or a deadline falls. If it is zero, only new input changes the answer.
	// Carrying out Update is new input: the deadlines that it starts appear in the next plan.
	Recheck time.Time

	// What explanations need beyond the fields above.
	revision string
	deadline period
	offline  OfflinePolicy
	hasTotal bool     // maxUnavailableTotal is set
	members  []member // sorted by name
	cause    string   // the first thing that holds the rollout
}

// Phase sums up a rollout.
type Phase string

// The phases of a rollout.
const (
	// PhaseDone means that the revision is proved, and nobody is left who could be updated. Paused and offline targets and tolerated failures
	// may remain.
	PhaseDone Phase = "Done"
	// PhaseProgressing means that a target is updating, soaking or waiting for its window, or that a deadline is running.
	PhaseProgressing Phase = "Progressing"
	// PhaseStuck means that nothing is under way, but a target waits, has failed beyond what is tolerated,
	// or went offline before it confirmed the revision; or that no target has proved the revision.
	PhaseStuck Phase = "Stuck"
)

// Reason says in a word where a target stands.
type Reason string

// The reasons of a [Decision].
const (
	ReasonUpdate   Reason = "Update"   // hand it the revision now
	ReasonUpdating Reason = "Updating" // it has the revision, and is not ready on it yet
	ReasonSoaking  Reason = "Soaking"  // it is ready, but not yet for long enough
	ReasonDone     Reason = "Done"     // it has proved the revision
	ReasonFailed   Reason = "Failed"   // it says so, or missed the deadline
	ReasonPaused   Reason = "Paused"   // it is outdated and paused
	ReasonOffline  Reason = "Offline"  // whether excused or not
	ReasonWaiting  Reason = "Waiting"  // exactly when it has a Block
)

// A Decision is the outcome for one target.
type Decision struct {
	Name, Partition string
	Reason          Reason
	// Blocks is all that holds it: its window, earlier partitions in order (the first 32 blocks of theirs), then its own.
	// The slice and the blocks are shared between targets.
	Blocks []*Block
}

// A Block is one thing that keeps targets waiting.
//
//	Setting                       Cause
//	maxUnavailable                no slot is free; likewise partitions[p].maxUnavailable
//	maxUnavailableTotal           too many targets are unavailable in all partitions together
//	maxUnavailablePartitions      there are too many partitions to pass over
//	notBefore                     the target's window, or one in an earlier partition, has not opened
//	offline                       members are offline, and not excused
//	partitions[p].tolerate        too many members have failed, or are offline past the deadline
//	partitions[p].manual          there is no approval
//	partitions[p].soakSeconds     members are soaking, or there is no member to soak
//	partitions[p].names           none of the named targets exists
//	partitions[p]                 members have not finished, or none has proved the revision
type Block struct {
	// Partition is where the cause lies. It is empty for "maxUnavailableTotal".
	Partition string
	// Setting is the source of the limit in effect, such as "maxUnavailable" or "partitions[canary].tolerate".
	// It is "partitions[canary]" if that partition simply has not finished, and "notBefore" for a window.
	Setting string
	// Used is how many targets count against Limit. For "maxUnavailablePartitions", both count partitions.
	Used, Limit int
	// By names the targets responsible, sorted.
	By []string
	// Until is when time alone lifts the block, or zero if it does not.
	Until time.Time
	// Fix is the least change that would lift it: a setting and its value, such as "maxUnavailable: 3",
	// or an action in words where no setting alone would help. The fixes of one target's blocks can be made together.
	Fix string

	account string // all of the above, in sentences
}

// PartitionStatus is the progress of one partition. It can be a field of a custom resource's status.
// Exempt targets are in none of its counts.
type PartitionStatus struct {
	// Name is the partition's name.
	Name string `json:"name"`
	// Size is the number of targets in it.
	Size int32 `json:"size"`
	// Done is the number that have proved the revision.
	Done int32 `json:"done"`
	// Unavailable is the number that count against MaxUnavailable.
	Unavailable int32 `json:"unavailable"`
	// MaxUnavailable is the pace in effect.
	MaxUnavailable int32 `json:"maxUnavailable"`
	// Passed is true if the gate after the partition is open.
	Passed bool `json:"passed"`
}
