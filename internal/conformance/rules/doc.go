// Package rules checks Handover, Receipt and Exact against a real API server, and
// Flags against two parsers of command lines. It holds only tests.
package rules
