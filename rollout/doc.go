// Package rollout decides which targets get a new revision next, and says what holds the others.
//
// Targets (clusters, nodes, tenants, devices) are divided into partitions that are updated in order. Within a
// partition, MaxUnavailable sets the pace. Between two partitions stands a gate, which opens once the earlier one has
// proved the revision with no more failures than it may Tolerate. MaxUnavailableTotal limits all partitions together,
// and [Target.NotBefore] keeps a target for its maintenance window.
//
// A target has proved the revision once it is online and ready on it, and has soaked. Until one has, the revision reaches
// no more targets than the first partition's MaxUnavailable and Tolerate allow, and the rollout is not done.
//
// [Decide] is a pure function. A controller describes its targets in a [State], hands the revision to those in
// [Plan.Update], stores [Plan.Passed], and decides again when a target changes or at [Plan.Recheck].
package rollout
