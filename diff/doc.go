// Package diff says whether two values mean the same, whether an object on the
// server needs a write, and why.
//
// [Equal] and [Diff] compare two values. [Drift] compares the object that a
// controller wants, called desired, with the one that it has read from the API
// server, called live. It reports what a write would change, and [Report.Remedy]
// says what is safe to do. To write, send the result of [ApplyBody] or [Merge],
// which changes only what the report names.
//
// A [Receipt] avoids repeating a write that an admission webhook alters. [Handover]
// takes over the fields of a former field manager. A [Watchdog] finds write loops.
//
// The functions take typed objects, apply configurations, unstructured objects and
// decoded JSON in any mix. The rules of package normalize tell them which further
// differences to pass over. Every difference counts unless it is known to mean nothing.
//
// No function modifies its input, and all are safe for concurrent use.
package diff
