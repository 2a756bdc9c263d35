package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
)

func TestWritesThatMakeNoSense(t *testing.T) {
	kind := func(apiVersion, kind string) object { return object{"apiVersion": apiVersion, "kind": kind} }
	service := kind("v1", "Service")
	for want, tt := range map[string]struct{ desired, live, previous any }{
		"diff: desired is nil": {nil, service, nil},
		"desired is nil":       {(*zoo)(nil), service, nil},
		"diff: live is nil":    {service, object(nil), nil},
		"diff: desired is a list, but live is an object":                    {[]int{1}, service, nil},
		`desired has the kind "Secret" of "v1", but live "Service" of "v1"`: {kind("v1", "Secret"), service, nil},
		`"Service" of "serving.knative.dev/v1", but live "Service" of "v1"`: {kind("serving.knative.dev/v1", "Service"), service, nil},
		"diff: Writer.Previous: ":                                           {service, service, kind("v1", "Secret")},
	} {
		w := diff.Writer{Previous: tt.previous}
		_, err := diff.Drift(tt.desired, tt.live, w)
		assert.ErrorContains(t, err, want)
		merged, _, err := diff.Merge(tt.desired, tt.live, w)
		assert.ErrorContains(t, err, want)
		assert.Nil(t, merged)
	}
}

func TestMergeRefusesWhatLiveCannotHold(t *testing.T) {
	_, _, err := diff.Merge(object{"count": "many"}, Optional{}, diff.Writer{})
	assert.ErrorContains(t, err, "count: int cannot hold this value, which is a string")
	_, _, err = diff.Merge(object{"size": 1}, &Optional{}, diff.Writer{})
	assert.ErrorContains(t, err, "size: diff_test.Optional has no such field")
}
