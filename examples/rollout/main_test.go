package main

func Example() {
	main()
	// Output:
	// . waiting   > updating   ~ soaking   # done   X failed   o offline   = paused
	//
	// 09:00  canary [>]  shops [o....]  depots [...]  Progressing
	// 09:01  canary [~]  shops [o....]  depots [...]  Progressing
	// 09:02  canary [~]  shops [o....]  depots [...]  Progressing
	// 09:03  canary [#]  shops [o>>..]  depots [...]  Progressing
	// 09:04  canary [#]  shops [o#>>.]  depots [...]  Progressing
	// 09:05  canary [#]  shops [o#>#>]  depots [...]  Progressing
	// 09:06  canary [#]  shops [o#X##]  depots [...]  Stuck
	//          depot-1 waits: partition shops has 1 failed, limit 0 (partitions[shops].tolerate 0): shop-3 (missed the deadline: secret "db" not found).
	//          partitions[shops].tolerate: 1 would excuse that.
	//          Also, partition depots is not approved (partitions[depots].manual).
	//          To start it, approve revision v2 for partition depots.
	//          operator> partitions[shops].tolerate: 1
	// 09:07  canary [#]  shops [o#X##]  depots [...]  Stuck
	//          depot-1 waits: partition depots is not approved (partitions[depots].manual).
	//          To start it, approve revision v2 for partition depots.
	//          operator> approve revision v2 for partition depots
	// 09:08  canary [#]  shops [o#X##]  depots [>>.]  Progressing
	// 09:09  canary [#]  shops [o#X##]  depots [##>]  Progressing
	// 09:10  canary [#]  shops [o#X##]  depots [###]  Done
	//
	// PARTITION  SIZE  DONE  FAILED  WAITING  UNAVAILABLE  LIMIT  PASSED
	// canary     1     1     0       0        0            2      true
	// shops      5     3     1       0        0            2      true
	// depots     3     3     0       0        0            2      true
	// rest       0     0     0       0        0            2      true
	// Done: 7 of 9 done, 1 failed, 1 offline.
}
