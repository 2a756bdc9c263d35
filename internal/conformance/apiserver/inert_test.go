package apiserver

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyInertWebhooksAreSent(t *testing.T) {
	for _, c := range []struct {
		webhook Object
		inert   bool
	}{
		{Object{"clientConfig": Object{"url": nowhere}}, true},
		{Object{"clientConfig": Object{"url": "https://other.invalid/"}}, false},
		{Object{"clientConfig": Object{"service": Object{"namespace": absentNamespace}}}, true},
		{Object{"clientConfig": Object{"service": Object{"namespace": "default"}}}, false},
		{Object{"rules": []any{Object{"apiGroups": []any{unservedGroup}}}}, true},
		{Object{"rules": []any{Object{"apiGroups": []any{unservedGroup, ""}}}}, false},
	} {
		err := checkInert(Object{"apiVersion": "admissionregistration.k8s.io/v1", "webhooks": []any{c.webhook}})
		assert.Equal(t, c.inert, err == nil, "%v: %v", c.webhook, err)
	}
}
