// Package conformance checks Steady against a real API server. It holds only
// tests; README.md says how to run them.
package conformance
