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
// A condition such as [protocol=TCP] is met by what the field says, by its default, or by its
// canonical spelling as a quantity or a duration. An index is a position as the list is written.
// In a quoted name, \* is a star. A Go field whose name is taken is ["Base.ID"] or ["name#2"].
//
// # Struct tags
//
// A tag says the same in place: `steady:"unordered"`, `steady:"key=name"`,
// `steady:"ignore"`, `steady:"secret"`, or several, separated by commas.
//
// # Limits
//
// JSON may nest 1,000 levels deep, and Go structs that are compared by their fields 50,000. Texts are parsed within
// texts to four levels. A quantity of more than 1,024 characters is compared as it is written.
//
// Work grows with the size of the input, times a logarithm for sorting, and with the number of paths in
// the rules. The exception is an unordered list whose items link to each other, which may be quadratic.
// Between calls Steady keeps one plan for each Go type, the table of built-in kinds, and pooled buffers of at most 1 MiB.
//
// No function modifies its input, and all are safe for concurrent use.
package normalize
