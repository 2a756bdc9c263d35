// Package difftest brings the comparisons of package diff to tests.
//
// [Equal], [Contains], [Golden], [NoDrift] and [Stable] are assertions in the manner
// of testify: each marks the test as failed, lets it go on, and reports whether it
// passed. A failure prints the report, with secrets masked, and the rules whose paths
// matched nothing, since a mistyped path is otherwise silent. An error, such as
// a malformed rule, is a failure too.
//
// [Match] is for Gomega, and [Option] for go-cmp.
//
// # Go values
//
// The assertions compare values as JSON, as a controller would. Where that is refused, as
// for an unexported field or an error, they compare under [normalize.GoFields] instead.
// If values pass as JSON and would fail under that rule, the assertion logs the path.
// NoDrift is about a write, and so always goes by JSON.
package difftest
