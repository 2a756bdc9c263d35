package kubesync

import "k8s.io/utils/clock"

// SetClock makes s go by c.
func (s *Syncer) SetClock(c clock.PassiveClock) { s.clock = c }
