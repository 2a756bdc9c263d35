package schema_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

func TestLongestLockDecides(t *testing.T) {
	lock := func(path string, refuses bool) schema.Lock {
		return schema.Lock{Path: strings.Split(path, "."), When: func(schema.Edit) bool { return refuses }}
	}
	pod := schema.Resource{Locks: []schema.Lock{lock("spec.containers.image", false), lock("spec", true)}}
	edit := schema.Edit{From: value.Of("a"), To: value.Of("b")}
	for path, want := range map[string]bool{
		"spec": true, "spec.containers": true, "spec.containers.image": false, "status": false,
		"metadata.name": true, "metadata.namespace": true, "metadata.labels": false,
	} {
		assert.Equal(t, want, pod.Refuses(strings.Split(path, "."), edit), path)
	}
	assert.False(t, pod.Refuses([]string{"metadata", "name"}, schema.Edit{From: edit.From}), "a name may be left to the request")
}
