package diff

// Remedy says what is safe to do about a report.
type Remedy string

// The remedies. A note says why, unless it is [RemedyNone] or a plain write.
const (
	RemedyNone    Remedy = "None"
	RemedyWrite   Remedy = "Write"   // send ApplyBody's or Merge's result
	RemedyUpdate  Remedy = "Update"  // apply cannot do this: call Merge with Apply false, and update once
	RemedyReread  Remedy = "Reread"  // live lacks managedFields, and the answer rests on a guess
	RemedyWait    Remedy = "Wait"    // refused now, accepted later
	RemedyReplace Remedy = "Replace" // delete and create; nothing is lost
	RemedyOrphan  Remedy = "Orphan"  // the same, deleting with orphan propagation
	RemedyManual  Remedy = "Manual"  // a person must decide; a note says why
)

// Remedy says what to do next. Go by it, and not by [Report.Empty]: a report with no
// changes may still need a reread, a wait, an update or a write, and a note then says why.
//
// It deletes nothing that creating desired would not bring back, and nothing on a guess. In a report
// of [Diff], which knows of no write, an immutable change is [RemedyManual] and any other [RemedyWrite].
func (r Report) Remedy() Remedy {
	switch {
	case r.remedy != "":
		return r.remedy
	case r.Immutable():
		return RemedyManual
	case r.Empty():
		return RemedyNone
	}
	return RemedyWrite
}

// Restarts reports whether the remedy replaces pods: by a change to the pod template of a Deployment,
// StatefulSet or DaemonSet that is not paused or OnDelete, or by replacing something that has pods.
// For [RemedyUpdate], ask the report of that update. It is false for a report of [Diff].
func (r Report) Restarts() bool { return r.restarts }
