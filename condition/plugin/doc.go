// Package plugin runs check scripts as node-problem-detector's custom plugin
// monitor does, from the same configuration files.
//
// A script exits with 0 if all is well and 1 if there is a problem. Any other
// code, a signal, a timeout or a failure to start means that it could not tell.
// Its trimmed standard output is the message; if it could not tell and printed
// nothing there, the message gives its exit status. Standard error is discarded.
// A permanent rule drives a condition, which is True while there is a problem; a
// temporary rule only gives events.
//
// # Configuration
//
//	plugin                              must be "custom"
//	source                              copied into each Status
//	metricsReporting                    accepted; no metrics are exported
//	pluginConfig.invoke_interval        30s by default
//	pluginConfig.timeout                5s
//	pluginConfig.max_output_length      80 bytes, and at most 32 KiB
//	pluginConfig.concurrency            3 scripts at a time
//	pluginConfig.skip_initial_status    withhold a condition until it is restored or decided
//	pluginConfig.enable_message_change_based_condition_update
//	                                    a new message alone is a transition
//	conditions[].type, reason, message  the healthy state, which is False
//	rules[].type                        "permanent" or "temporary"
//	rules[].condition                   the condition that a permanent rule drives
//	rules[].reason, path, args          permanent rules with one reason form one check
//	rules[].invoke_interval, timeout    the timeout may not be longer than pluginConfig's
//
// # Processes
//
// Scripts run without a shell, each in a process group that is killed when the
// script ends or times out. So a script must start any lasting process in a
// session of its own. As process 1 of a container, [Monitor.Run] reaps the orphans
// in that group and no others. A killed script that has not gone after a second is
// Unknown, and does not start again until it has gone. While 1,024 results wait
// for a slow callback, the scripts wait too, and no event is dropped.
//
// On Windows the group is a job, and .ps1 files go to PowerShell. The tests do not
// run that code.
//
// # Differences from node-problem-detector
//
// As there, conditions start healthy and Unknown carries the default reason.
// Unlike there:
//
//   - The worst result of a condition's rules wins, and not the latest, so a passing
//     rule cannot mask a failing one.
//   - The transition time moves only with the status.
//   - The message of an Unknown condition is updated like any other.
//   - [Monitor.Restore] brings back what was stored, so a restart does not publish
//     a problem as solved.
//   - With skip_initial_status, a condition that has not been checked is left out.
//   - A concurrency of 0, a negative length, a misspelt rule type, a rule's reason
//     that equals the default, and names that Kubernetes would refuse are errors.
//   - Output is cut between characters.
//   - A child process that keeps the pipe open costs 0.15 s, and not the timeout.
//   - A slow script holds up no other for as long as the concurrency allows.
package plugin
