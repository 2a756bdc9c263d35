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
// The assertions read Go fields, as diff.Equal does under [normalize.GoFields]: unexported fields,
// the type in an interface and a null in decoded JSON all count. Pass [normalize.AsJSON] to compare
// only the JSON. NoDrift is about a write, and so always goes by JSON.
package difftest
