// Package fleet reproduces how Rancher Fleet gates a rollout, quirks included, so that a stuck Fleet can be explained.
//
// [Parse] reads the rolloutStrategy of a fleet.yaml, [Decide] works out one pass of Fleet's controller, and
// [Result.Explain] says who holds a cluster and under which setting. It follows Fleet at commit 3b2c622.
// To gate a rollout of your own, use the parent package, which leaves the quirks out.
package fleet
