package diff

// Remedy says what is safe to do about a report.
type Remedy string

const (
	// RemedyNone means that nothing needs to be done.
	RemedyNone Remedy = "None"

	// RemedyWrite means to send the result of [ApplyBody] or [Merge]. The report may list no
	// change if the caller's last apply used another API version: one apply in this version is due.
	// If the oldest supported Kubernetes release refuses the change, a note names the first that allows it.
	RemedyWrite Remedy = "Write"

	// RemedyUpdate means that the server would refuse an apply, or that an apply would leave behind a
	// field that an update removes. Call [Merge] with Writer.Apply false, and send its result once.
	// The report of that call lists the changes.
	RemedyUpdate Remedy = "Update"

	// RemedyReread means that live has no managedFields, and the result depends on field ownership.
	// Read the object from the API server. If it still has none, set Writer.Previous or Writer.Guess.
	RemedyReread Remedy = "Reread"

	// RemedyWait means to try again later: live is being deleted, or a PVC cannot grow until it is bound.
	RemedyWait Remedy = "Wait"

	// RemedyReplace means that a change is immutable, and that deleting the object and creating desired
	// loses no field. The server would refuse a write, or ignore the change, as it does for the spec of a
	// certificate request. Under a [normalize.Immutable] rule, it might accept it.
	//
	// The change may also be one that admission made, and would make again in a new object. Nor is it
	// known whether the server would accept a new object. Package kubesync checks both before it deletes.
	RemedyReplace Remedy = "Replace"

	// RemedyOrphan is RemedyReplace for a StatefulSet. Delete it with orphan propagation, so that the
	// new one adopts its pods. If a PVC template has grown, the existing PVCs must be resized too.
	RemedyOrphan Remedy = "Orphan"

	// RemedyManual means that neither a write nor a replacement is safe, and a note says why.
	//
	// The server would refuse a new object too if a selector does not match its pod template, if there
	// are two controller references, or if a CRD drops a stored version. No write is safe while
	// managedFields name a version that the object's CRD no longer has.
	//
	// An immutable change is Manual for a PVC, PersistentVolume, Namespace, CRD, Node or custom resource.
	// It is also Manual if field ownership is unknown, if Steady knows none of the immutable fields, or if
	// a new object would lack an ignored or initial value, another manager's field outside metadata, or
	// a load balancer's address.
	//
	// For a StatefulSet, these changes are Manual, because they would not reach its pods or PVCs:
	//   - a PVC template shrinks, or has another storage class, attributes class, access modes or volume mode;
	//   - the new selector does not match the pods, or pods of an older template may be left;
	//   - while it has pods, serviceName changes, or a PVC template is added or renamed;
	//   - while it has pods, a PVC template is removed that overrides a volume of an unchanged pod template.
	RemedyManual Remedy = "Manual"
)

// Remedy says what to do next. Act on it rather than on [Report.Empty]: a report with no
// changes may still need a reread, a wait, an update or a write, and a note then says why.
//
// In a report of [Diff], an immutable change gives [RemedyManual], and any other gives [RemedyWrite].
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

// Restarts reports whether carrying out the remedy replaces pods. That is so in three cases:
//   - the pod template changes in a Deployment, StatefulSet or DaemonSet that is not paused or OnDelete;
//   - the remedy is [RemedyReplace], and the object is a pod or has pods;
//   - the remedy is [RemedyOrphan], and the pod templates differ, even if only in order or spelling.
//
// For [RemedyUpdate], ask the report that [Merge] returns. It is false for a report of [Diff].
func (r Report) Restarts() bool { return r.restarts }
