// Package bench measures Steady beside its peers. Benchmarks that are compared
// share a parent, so that one run gives their ratio. See docs/performance.md.
package bench
