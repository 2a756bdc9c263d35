// Package normalize says what a value means, so that what means nothing, such as
// the order in which goroutines finished, restarts nothing.
//
// [Normalize], [Canonical] and [Hash] give a value's canonical form under some
// rules. Package diff compares under the same rules, and the two agree: values
// are equal exactly if their canonical forms are.
//
// A value is what encoding/json sees of it. Null, absent and an empty list are
// one, and numbers compare exactly, whatever their Go type. Lists are ordered
// until a rule says otherwise. The built-in kinds of Kubernetes need no rules:
// typed, unstructured or decoded, they are known with their defaults, their
// quantities and the lists whose order means nothing. For values that JSON
// does not show, such as structs with unexported fields, see [GoFields].
//
// The canonical form is for comparing. Write the original.
//
// # Paths
//
// Rules name places by paths, and reports print paths that rules accept:
//
//	.                                      the whole value
//	spec.replicas                          a member
//	data["nginx.conf"]                     a member with an unusual name
//	metadata.annotations["example.com/*"]  * matches any text
//	rules[0], ports[*]                     one item, every item
//	containers[name=app]                   the items with that value in a field
//	**.verbs                               at any depth
//
// # Struct tags
//
// A tag says the same in place: `steady:"unordered"`, `steady:"key=name"`,
// `steady:"ignore"`, `steady:"secret"`, or several, separated by commas.
//
// No function modifies its input, and all are safe for concurrent use.
package normalize
