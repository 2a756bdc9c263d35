// Package diff says whether two values mean the same, whether an object on the
// server needs a write, and why.
//
// [Equal] and [Diff] compare two values. [Drift] asks whether writing what a
// controller wants would change the meaning of what the server holds, and
// [Report.Remedy] says what is safe to do about it. To write, send the result of
// [ApplyBody] or [Merge], which changes only what the report names. A [Receipt]
// remembers what admission made of a write, [Handover] takes over a former field
// manager's fields, and a [Watchdog] notices writes that never settle.
//
// All take the rules of package normalize, and typed objects, apply
// configurations, unstructured objects and decoded JSON in any mix. What is not
// known to be meaningless counts as a change.
//
// No function modifies its input, and all are safe for concurrent use.
package diff
