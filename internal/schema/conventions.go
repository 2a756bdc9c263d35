package schema

import (
	"slices"

	"github.com/steady/steady/internal/value"
)

// The API conventions hold for every kind, also for one that no schema describes.

// IsAPIObject reports whether a value of this type, which may be nil, is a Kubernetes object. With no schema or kind
// it goes by the metadata, since other APIs have such a member too: that of a cloud VM holds its SSH keys.
func (t *Type) IsAPIObject(object value.Value) bool {
	if t != nil && t.Resource != nil {
		return true
	}
	metadata := object.Get("metadata").Members(nil)
	has := func(in value.Value) bool { return !in.IsZero() }
	switch {
	case has(object.Get("apiVersion")) && has(object.Get("kind")):
		return object.Get("metadata").Kind() == value.Object
	case has(metadata.Get("resourceVersion")) || has(metadata.Get("managedFields")):
		return true
	}
	isForeign := func(m value.Member) bool { return !slices.Contains(objectMetaNames, m.Name) }
	return len(metadata) > 0 && !slices.ContainsFunc(metadata, isForeign) && !has(object.Get("name"))
}

var objectMetaNames = []string{
	"name", "generateName", "namespace", "selfLink", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
	"deletionGracePeriodSeconds", "labels", "annotations", "ownerReferences", "finalizers", "managedFields",
}

// IsMetadata reports whether a member of a whole value of this type is its ObjectMeta.
func (t *Type) IsMetadata(name string, object value.Value) bool {
	return name == "metadata" && t.IsAPIObject(object)
}

// IsReplicaCount holds for the member that a scale subresource changes.
func IsReplicaCount(name string) bool { return name == "replicas" }

// IgnoresWriteOf reports whether the server passes over a member that is written to an object of this type.
func (t *Type) IgnoresWriteOf(written value.Member, object value.Members) bool {
	switch {
	case written.Name != "apiVersion" && written.Name != "kind" && written.Name != "status":
		return false
	case t == nil || t.Resource == nil:
		return t.IsAPIObject(value.Value{}.WithMembers(object))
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
