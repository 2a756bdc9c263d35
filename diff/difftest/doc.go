// Package difftest brings the comparisons of package diff to tests.
//
// [Equal], [NoDrift] and [Stable] are assertions in the manner of testify: each
// marks the test as failed, lets it go on, and reports whether it passed. A
// failure prints the report, with secrets masked, and the rules whose paths
// matched nothing, since a mistyped path is otherwise silent. An error, such as
// a malformed rule, is a failure too.
//
// [Option] is for go-cmp.
package difftest
