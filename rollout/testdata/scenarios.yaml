# The helper function "targets" explains the notation. scenarios.golden holds the explanations.
- {name: no targets, phase: Done}
- {name: a quarter at a time, targets: "a b c d e:done f:done g:done h:done", phase: Progressing, update: a b}
- {name: first installs use the budget, targets: "a:new b:new", phase: Progressing, update: a}
- {name: zero halts, strategy: {maxUnavailable: 0}, targets: "a b:unready", phase: Stuck}
- name: broken targets go first, within the limit
  strategy: {maxUnavailable: 1}
  targets: a b:unready c:unready
  phase: Progressing
  update: b
- name: paused and excused targets take no slot
  targets: a:paused,unready b:offline,unready c
  phase: Progressing
  update: c
- {name: paused and excused targets do not delay the end, targets: "a:paused b:offline c:done", phase: Done}
- {name: a failure is not done, targets: "a:failed b:done", phase: Stuck}
- {name: offline after it was handed the revision, targets: "a:updating,offline b", phase: Stuck}
- {name: offline after it was ready, targets: "a:done,offline b", phase: Stuck}
- {name: offline ignored, strategy: &ignore {offline: Ignore}, targets: "a:updating,offline b c:done", phase: Progressing, update: b}
- {name: but not before there is proof, strategy: *ignore, targets: "a:updating,offline b", phase: Stuck}
- {name: being ready before going offline is no proof, strategy: *ignore, targets: "a:done,offline b", phase: Stuck}
- {name: a recorded gate is, strategy: *ignore, passed: {rest: v2}, targets: "a:done,offline b", phase: Progressing, update: b}
- {name: and so is a target that never left the revision, strategy: *ignore, targets: "a:updating,offline b c:returning", phase: Progressing, update: b c}
- {name: without proof it is never done, targets: "a:done,offline b:paused c:offline", phase: Stuck}
- {name: going offline does not undo the end, strategy: {deadlineSeconds: 600}, targets: "a:done,offline b:done", phase: Done}
- {name: nor after the deadline, strategy: {deadlineSeconds: 60}, targets: "a:done,offline b:done", phase: Done}
- {name: offline counted, strategy: {offline: Count}, targets: "a:offline b", phase: Stuck}
- name: exempt targets wait for gates but take no slot
  strategy: {partitions: [{name: canary, names: [a, b, c]}]}
  targets: a:exempt b:exempt,failed c d:exempt
  phase: Progressing
  update: a c

- name: a canary of one holds
  strategy: &canary {partitions: [{name: canary, names: [a]}]}
  targets: a:updating b
  phase: Progressing
- {name: a proved canary opens, strategy: *canary, targets: "a:done b", phase: Progressing, update: b}
- {name: a failed canary holds, strategy: *canary, targets: "a:failed b", phase: Stuck}
- {name: a deleted canary holds, strategy: *canary, targets: b, phase: Stuck}
- {name: a paused canary holds, strategy: *canary, targets: "a:paused b", phase: Stuck}
- {name: an excused canary holds, strategy: *canary, targets: "a:offline b", phase: Stuck}
- {name: a canary that went dark holds, strategy: *canary, targets: "a:done,offline b", phase: Stuck}
- name: a passed gate stays open
  strategy: *canary
  passed: {canary: v2}
  targets: a:done,unready b
  phase: Progressing
  update: b
- {name: a stale pass does nothing, strategy: *canary, passed: {canary: v1}, targets: a b, phase: Progressing, update: a}
- {name: a failure closes a passed gate, strategy: *canary, passed: {canary: v2}, targets: "a:failed b", phase: Stuck}
- name: an empty partition passes but is not recorded
  strategy: {partitions: [{name: canary, selector: {matchLabels: {ring: "0"}}}]}
  targets: a
  phase: Progressing
  update: a
- name: an empty manual partition holds, even with proof
  strategy: &misspelt {partitions: [{name: canary, selector: {matchLabels: {rign: "0"}}, manual: true}]}
  targets: a b:done
  phase: Stuck
- {name: until it is approved, strategy: *misspelt, approved: {canary: v2}, targets: a, phase: Progressing, update: a}
- name: an empty partition with a soak holds
  strategy: &unsoaked {partitions: [{name: canary, selector: {matchLabels: {rign: "0"}}, soakSeconds: 300}]}
  targets: a
  phase: Stuck
- {name: until that is approved, strategy: *unsoaked, approved: {canary: v2}, targets: a, phase: Progressing, update: a}
- {name: or there is proof, strategy: *unsoaked, targets: "a b:done", phase: Progressing, update: a}
- name: a halted partition holds the next
  strategy: {partitions: [{name: canary, names: [a], maxUnavailable: 0}]}
  targets: a b
  phase: Stuck

- name: a failure beyond tolerance
  strategy: &pair {partitions: [{name: canary, names: [a, b]}]}
  targets: a:failed b:done c
  phase: Stuck
- {name: an unexcused member holds the gate, strategy: *pair, targets: "a:updating,offline b:done c", phase: Stuck}
- name: a tolerated failure takes no slot
  strategy: &lenient {deadlineSeconds: 600, partitions: [{name: canary, names: [a, b], tolerate: 1}]}
  targets: a:failed b c
  phase: Progressing
  update: b
- {name: a tolerated failure is left behind, strategy: *lenient, targets: "a:failed b:done c:done", phase: Done}
- {name: tolerance is no proof, strategy: *lenient, targets: "a:failed c", phase: Stuck}
- {name: a deadline will free the gate, strategy: *lenient, targets: "a:updating,offline b:done c", phase: Progressing}
- {name: a deadline will free the slot, strategy: *lenient, targets: "a:updating b", phase: Progressing}
- {name: it also covers a member that was ready, strategy: *lenient, targets: "a:done,offline b:done c", phase: Progressing}
- name: which is tolerated from then on
  strategy: {deadlineSeconds: 60, partitions: [{name: canary, names: [a, b], tolerate: 1}]}
  targets: a:done,offline b:done c
  phase: Progressing
  update: c
- name: or else tolerate is the advice
  strategy: &strict {deadlineSeconds: 60, partitions: [{name: canary, names: [a, b]}]}
  targets: a:done,offline b:done c
  phase: Stuck
- name: also before the deadline
  strategy: {<<: *strict, deadlineSeconds: 600}
  targets: a:done,offline b:done c
  phase: Progressing
- {name: going offline does not close a passed gate, strategy: *strict, passed: {canary: v2}, targets: "a:done,offline b:done c", phase: Progressing, update: c}
- {name: a missed deadline, strategy: {deadlineSeconds: 60}, targets: "a:updating b", phase: Stuck}
- name: a soak holds slot and gate
  strategy: {partitions: [{name: canary, names: [a, b], soakSeconds: 300}]}
  targets: a:done b c
  phase: Progressing
- name: a soak ends on the second
  strategy: {partitions: [{name: canary, names: [a], soakSeconds: 60}]}
  targets: a:done b
  phase: Progressing
  update: b

- name: a stale approval does nothing
  strategy: &manual {partitions: [{name: prod, names: [a], manual: true}]}
  approved: {prod: v1}
  targets: a b
  phase: Stuck
- {name: an approval starts, strategy: *manual, approved: {prod: v2}, targets: a b, phase: Progressing, update: a}

- name: one failed partition is passed over
  strategy: &rings
    maxUnavailablePartitions: 1
    partitions: [{name: one, names: [a]}, {name: two, names: [b]}, {name: three, names: [c]}]
  targets: a:done b:failed c d
  phase: Progressing
  update: c
- {name: a second is not, strategy: *rings, targets: "a:done b:failed c:failed d", phase: Stuck}
- {name: nor one without proof elsewhere, strategy: *rings, targets: "a:failed b c d", phase: Stuck}
- name: Ignore is not advised where it would close an earlier gate
  strategy: &twoRings
    maxUnavailablePartitions: 1
    partitions: [{name: one, names: [a]}, {name: two, names: [b, c]}]
  targets: a:failed,offline b:done c:updating,offline d
  phase: Stuck
- {name: but it is where it would not, strategy: *twoRings, targets: "a:failed b:done c:updating,offline d", phase: Stuck}

- name: a repair passes gates and limits
  strategy: *manual
  repair: v2
  targets: a b:unready c:unready d:unready,paused e:unready,offline f:new
  phase: Progressing
  update: b c
- {name: a stale repair does nothing, strategy: *manual, repair: v1, targets: "a b:unready", phase: Stuck}
- name: a target that never left the revision needs no slot
  targets: a:returning b:returning c
  phase: Progressing
  update: a b c

- {name: a target before its window takes no slot, targets: "a:early b:early,unready c:due d", phase: Progressing, update: c}
- name: but it holds its gate
  strategy: &windowed {partitions: [{name: one, names: [a, b]}]}
  targets: a:done b:early c
  phase: Progressing
- {name: a window does not matter to those who have the revision, strategy: *windowed, targets: "a:done,early b:paused,early c", phase: Progressing, update: c}
- {name: a repair waits for the window, repair: v2, targets: "a:unready,early b:unready", phase: Progressing, update: b}
- {name: so does an exempt target, targets: "a:exempt,early", phase: Progressing}

- name: the total spans partitions
  strategy: &quorum {maxUnavailable: 100%, maxUnavailableTotal: 1, partitions: [{name: one, names: [a, b], tolerate: 1}]}
  passed: {one: v2}
  targets: a:done b:updating c
  phase: Progressing
- {name: and the later ones, strategy: *quorum, targets: "a b c:unready", phase: Stuck}
- {name: it counts a tolerated failure, strategy: *quorum, targets: "a:done b:failed c", phase: Stuck}
- {name: and a skipped offline target, strategy: *quorum, targets: "a b:offline", phase: Stuck}
- {name: but not an ignored one, strategy: {maxUnavailableTotal: 1, offline: Ignore}, targets: "a b:offline", phase: Progressing, update: a}
- {name: it does not hold a broken target, strategy: *quorum, targets: "a:unready b c:unready", phase: Progressing, update: a}
- {name: a later partition may free the last slot, strategy: *quorum, passed: {one: v2}, targets: "a:done b c:returning", phase: Progressing, update: b c}
- {name: a soak that ends frees it, strategy: {maxUnavailableTotal: 50%, partitions: [{name: all, maxUnavailable: 2, soakSeconds: 90}]}, targets: "a:done b c", phase: Progressing}
- {name: a total of zero halts the healthy, strategy: {maxUnavailableTotal: 0}, targets: "a", phase: Stuck}
