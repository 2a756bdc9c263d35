package condition

// severity ranks what can decide a condition. The highest wins, and among
// equals the first listed, so the order of reports does not matter.
type severity uint8

const (
	fine severity = iota

	needUnknown
	checkMissing
	checkPresumedUnsure
	checkPending
	checkUnsure

	needFailed
	checkPresumedFailed
	checkFailed
)

// verdict is what decides a condition: the most severe of its checks and needs.
type verdict struct {
	severity        severity
	reason, message string
	incomplete      bool // some check, perhaps of a need, has no result
	restored        bool // some check, perhaps of a need, has passed only by Restore
	stale           bool // some check, perhaps of a need, is stale
}

func (v *verdict) consider(s severity, reason, message string) {
	if s > v.severity {
		v.severity, v.reason, v.message = s, reason, message
	}
}

func (v *verdict) failing() bool { return v.severity >= needFailed }

// judge weighs the checks and needs of condition i. The needs must be up to date.
func (m *Machine) judge(i int) verdict {
	def := &m.set.definitions[i]
	v := verdict{reason: def.Reason, message: def.Message}
	for n := range m.states[i].checks {
		c := &m.states[i].checks[n]
		v.stale = v.stale || c.stale
		switch {
		case c.outcome == failed && c.presumed:
			v.consider(checkPresumedFailed, c.reason, c.message)
		case c.outcome == failed:
			v.consider(checkFailed, c.reason, c.message)
		case c.outcome == unsure && c.pending != "":
			v.consider(checkPending, def.UnknownReason, c.pending)
		case c.outcome == unsure && c.presumed:
			v.consider(checkPresumedUnsure, def.UnknownReason, c.message)
		case c.outcome == unsure:
			v.consider(checkUnsure, def.UnknownReason, c.message)
		case c.restored:
			v.restored = true
		case c.outcome == missing:
			v.incomplete = true
			switch {
			case m.states[i].assumeHealthy:
			case c.pending != "":
				v.consider(checkPending, def.UnknownReason, c.pending)
			default:
				v.consider(checkMissing, def.UnknownReason, def.awaiting[n])
			}
		}
	}
	for _, n := range def.needs {
		need := &m.states[n]
		if need.omitted {
			continue
		}
		v.incomplete = v.incomplete || need.provisional
		v.restored = v.restored || need.restored
		v.stale = v.stale || need.stale
		switch need.Status {
		case m.set.definitions[n].unhealthy:
			v.consider(needFailed, need.Reason, need.Message)
		case Unknown:
			v.consider(needUnknown, def.UnknownReason, need.Message)
		default:
		}
	}
	doubt := &m.states[i].doubt
	v.consider(doubt.severity, def.UnknownReason, doubt.message)
	return v
}

// update brings condition i up to date with its checks and needs.
func (m *Machine) update(i int) {
	def, st := &m.set.definitions[i], &m.states[i]
	if st.omitted {
		return
	}
	v := m.judge(i)

	previous := *st.previous
	next := Condition{
		Type:               def.Type,
		Status:             Unknown,
		ObservedGeneration: st.ObservedGeneration,
		LastTransitionTime: previous.LastTransitionTime,
		Reason:             v.reason,
		Message:            v.message,
	}
	switch {
	case v.severity == fine:
		next.Status = def.healthy
	case v.failing():
		next.Status = def.unhealthy
	}
	if next.Status != previous.Status || next.LastTransitionTime.IsZero() {
		next.LastTransitionTime = m.set.now()
	}
	if next.Status == previous.Status && next.Reason == previous.Reason && m.keepsMessage(def, previous.Message, next.Message) {
		next.Message = validMessage(previous.Message)
	}
	if next.Status == def.healthy && st.message != nil {
		next.Message = *st.message
	}

	st.moved = st.moved || next.Status != st.Status && !st.provisional
	st.provisional = v.incomplete && !v.failing()
	st.restored = v.restored && v.severity == fine
	st.stale = v.stale && next.Status == Unknown
	st.Condition = next
}

// keepsMessage reports whether a condition whose status and reason stay should
// keep its message too.
func (m *Machine) keepsMessage(def *definition, previous, next string) bool {
	if previous == next {
		return false
	}
	id, wasAwaiting := m.set.awaited[previous]
	if !wasAwaiting {
		return def.KeepMessage
	}
	// "no result yet for check B" gives way to any real error. It does not give way
	// to "no result yet for check A" while B has none, which would be a needless write.
	_, isAwaiting := m.set.awaited[next]
	st := &m.states[id.condition]
	return isAwaiting && !st.omitted && (st.checks[id.check].outcome == missing || st.checks[id.check].presumed)
}
