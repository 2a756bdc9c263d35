// Package fleet reproduces how Rancher Fleet gates a rollout, quirks included, so that a stuck Fleet can be explained.
//
// [Parse] reads the rolloutStrategy of a fleet.yaml, [Decide] works out one pass of Fleet's controller, and
// [Result.Explain] says who holds a cluster and under which setting. It follows Fleet at commit 3b2c622.
// To gate a rollout of your own, use the parent package, which leaves the quirks out.
//
// Where the two differ:
//
//	                                  Fleet                              rollout
//	default maxUnavailable            100% (10% before v0.3.4)           25%
//	pace and tolerance                one number                         separate
//	offline, deadlines, soaks         unknown to it                      settings
//	first installs                    skip the limits, up to maxNew      take slots
//	a target in several partitions    is in all                          is in the first
//	a target in none                  is never updated, but counts       is in "rest"
//	no partitions listed              slices of 25% from 200 clusters    one partition
//	"0%"                              1                                  0
package fleet
