// Package normalize says what a value means, so that what means nothing, such as
// the order in which goroutines finished, restarts nothing.
//
// [Normalize], [Canonical] and [Hash] give a value's canonical form under some
// rules. Package diff compares under the same rules.
//
// What is sent or stored is a value's JSON, and so [Canonical] and [Hash] read that.
// A comparison reads its Go fields, and so sees more: see diff.Equal and [AsJSON].
// In JSON, null, absent and an empty list are one, and numbers compare exactly, whatever their Go type. Lists are ordered
// until a rule says otherwise. The built-in kinds of Kubernetes need no rules:
// typed, unstructured or decoded, they are known with their defaults, their
// quantities and the lists whose order means nothing.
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
