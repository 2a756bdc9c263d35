// Package plugin runs check scripts as node-problem-detector's custom plugin
// monitor does, from the same configuration files.
//
// A script exits with 0 if all is well and 1 if there is a problem. Any other
// code, a signal, a timeout or a failure to start means that it could not tell.
// Its standard output is the message. A permanent rule drives a condition, which
// is True while there is a problem; a temporary rule only gives events.
//
// As in node-problem-detector, conditions start healthy and Unknown carries the
// default reason. Unlike there, a passing rule cannot mask a failing one, the
// transition time moves only with the status, and a slow script holds up no
// other for as long as the concurrency allows.
package plugin
