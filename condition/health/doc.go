// Package health says whether a Kubernetes object has become what its spec asks for, and if not, why.
//
// [Of] judges one object, typed or unstructured, by that object alone. [Worst] sums up the children of a parent, and
// [Verdict.Err] turns that into a result for a [condition.Machine].
//
// Nothing here reads a clock or modifies an object, and all of it is safe for concurrent use.
package health
