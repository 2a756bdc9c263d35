// Package children plans what to do with all children of one parent: which to create,
// write, replace and delete, in what order, and why.
//
// [Decide] takes the objects that a controller wants and those that it has read, and
// returns a [Plan]. It asks no server and keeps no state, so a replacement is a Delete
// now and a Create on a later pass. The module
// github.com/steady/steady/kubesync runs a plan with controller-runtime.
//
// It modifies no input, and is safe for concurrent use.
package children
