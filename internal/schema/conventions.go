package schema

import "github.com/steady/steady/internal/value"

// The API conventions hold for every kind, also for one that no schema describes.

// IsMetadata holds for the member of a resource that is its ObjectMeta.
func IsMetadata(name string) bool { return name == "metadata" }

// IsReplicaCount holds for the member that a scale subresource changes.
func IsReplicaCount(name string) bool { return name == "replicas" }

// IgnoresWriteOf reports whether the server passes over a member that is written to an object of this type.
func (t *Type) IgnoresWriteOf(written value.Member, object value.Members) bool {
	switch {
	case written.Name != "apiVersion" && written.Name != "kind" && written.Name != "status":
		return false
	case t == nil || t.Resource == nil:
		return object.Get("metadata").Kind() == value.Object
	}
	return written.Name != "status" || !t.Resource.WritesStatus || len(written.Value.Members(nil)) == 0
}

// HasTwoControllers holds for an object that ValidateOwnerReferences refuses.
func HasTwoControllers(object value.Value) bool {
	controllers, references := 0, object.Get("metadata", "ownerReferences")
	for i := range references.Len() {
		if references.Index(i).Get("controller").Bool() {
			controllers++
		}
	}
	return controllers > 1
}

// IsBeingDeleted holds for an object that only finalizers or a grace period keep.
func IsBeingDeleted(object value.Value) bool {
	return !object.Get("metadata", "deletionTimestamp").IsZero()
}
