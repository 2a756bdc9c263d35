// Package children plans what to do with all children of one owner: which to create,
// write, replace and delete, in what order, and why.
//
// [With], [After], [Pause], [Retain], [Optional] and [RestartOnChange] say more about a desired object.
// They nest in any order. Most programs pass the results to the module
// github.com/steady/steady/kubesync, and need nothing else from this package but the [Plan] that it returns.
//
// Without controller-runtime, [Decide] takes the objects that a controller wants and those that it
// has read, and returns a Plan. It asks no server and keeps no state, so whatever depends on a write is
// left to the next pass. A [Planner] makes the same decisions one at a time, and learns from the server's answers.
//
// Nothing here modifies an input. All but a Planner is safe for concurrent use.
package children
