// Package selector names a controller's children, selects them, and settles who owns them.
//
// A workload's selector cannot be changed, so it must never depend on anything that can. An [Identity] is the only
// input to a child's name and selector, [Identity.Adopt] keeps a workload that already has another selector, and
// [Resolve] picks one owner when several want the same child.
//
// A [Selector] is a Kubernetes label selector that can also be reasoned about: [Selector.Overlaps],
// [Selector.Subsumes] and [Selector.Equal] are exact.
//
// Nothing here modifies or retains a map or slice that it is given, and everything is safe for concurrent use.
package selector
