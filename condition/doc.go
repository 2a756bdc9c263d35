// Package condition keeps status conditions true to the checks behind them.
//
// A condition is a function of the latest result of each of its checks. Callers
// report results; they never set a status, a reason or a time. So a failure
// reason cannot outlive its failure, and a passing check cannot mask a failing
// one.
//
//	Checks                             Status (with Problem)  Reason         Message
//	all pass                           True (False)           Reason         Message
//	any fails                          False (True)           that check     its error
//	none fails, any unsure or missing  Unknown                UnknownReason  its error
//
// A failing check comes before an unhealthy need, and both before whatever is
// Unknown. Among equals the first listed wins, so the order of reports does not
// matter. The transition time moves only with the status.
//
// [Define] declares the conditions once. A controller then wraps each pass in
// [Set.Reconcile], which also looks after observedGeneration and writes only
// what is new. A daemon keeps one [Machine] from [Set.NewMachine]. Readers use
// [Get].
//
// # Pauses, features and plugins
//
// [Machine.Hold] pauses a pass, [Machine.Omit] removes conditions that do not
// apply, and [Machine.SetMessage] adds detail to a healthy one. A plugin keeps a
// Machine of its own, and its host reports that Machine's [Machine.Err] under one
// check. With [Definition.StaleAfter], a plugin that has gone silent is Unknown.
//
// # Objects
//
// An object is a struct, an unstructured object or a decoded JSON map with a
// list at status.conditions, going by JSON names. Each item has the fields
// type, status, reason, message and lastTransitionTime, and may have
// observedGeneration, so metav1.Condition and the conditions of nodes, pods and
// Knative all fit. Their other fields, and conditions of types that the [Set]
// does not define, are left alone. [At] names a list elsewhere in an object.
//
// # Limits
//
// A message is cut to 32 KiB of valid UTF-8. It keeps its control characters, so
// print it with %q. A reason may have 1,024 bytes, a type 316, of which 63 follow
// the domain, and a [Set] 256 definitions.
package condition
