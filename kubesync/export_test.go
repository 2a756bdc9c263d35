package kubesync

import "k8s.io/utils/clock"

// SetClock makes s forget all, and go by c from now on.
func (s *Syncer) SetClock(c clock.PassiveClock) { s.clock, s.memory = c, newMemory(c) }
