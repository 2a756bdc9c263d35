package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
)

// managedBy returns managedFields, one entry for each line of "manager operation version[/subresource] fields".
func managedBy(t *testing.T, lines ...string) []any {
	t.Helper()
	var entries []any
	for _, line := range lines {
		words := strings.SplitN(line, " ", 4)
		version, subresource, _ := strings.Cut(words[2], "/")
		e := object{"manager": words[0], "operation": words[1], "apiVersion": "example.com/" + version, "fieldsType": "FieldsV1", "fieldsV1": decode(t, words[3])}
		if subresource != "" {
			e["subresource"] = subresource
		}
		entries = append(entries, e)
	}
	return entries
}

func managedWidget(entries any) object {
	return object{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": object{"name": "w", "resourceVersion": "7", "managedFields": entries}}
}

func TestHandover(t *testing.T) {
	const (
		a, b, both = `{"f:spec":{"f:a":{}}}`, `{"f:spec":{"f:b":{}}}`, `{"f:spec":{"f:a":{},"f:b":{}}}`
		finalizer  = `{"f:metadata":{"f:finalizers":{".":{},"v:\"x\"":{}}}}`
	)
	for name, c := range map[string]struct {
		update     bool
		former     string
		have, want []string // want is nil if there is no patch
	}{
		"no entries":           {former: "old"},
		"nobody named":         {have: []string{"old Update v1 " + a}},
		"nobody of that name":  {former: "old", have: []string{"other Update v1 " + a}},
		"a first entry":        {former: "old", have: []string{"old Update v1 " + a}, want: []string{"shop Apply v1 " + a}},
		"joined with ours":     {former: "old", have: []string{"shop Apply v1 " + b, "old Update v1 " + a}, want: []string{"shop Apply v1 " + both}},
		"two managers":         {former: "old older", have: []string{"old Update v1 " + a, "older Apply v1 " + b}, want: []string{"shop Apply v1 " + both}},
		"two entries of one":   {former: "old", have: []string{"old Apply v1 " + a, "old Update v1 " + b}, want: []string{"shop Apply v1 " + both}},
		"others are unchanged": {former: "old", have: []string{"other Update v1 " + both, "old Update v1 " + a}, want: []string{"other Update v1 " + both, "shop Apply v1 " + a}},
		"a place and its parts": {
			former: "old", have: []string{`shop Apply v1 {"f:spec":{}}`, "old Update v1 " + a},
			want: []string{`shop Apply v1 {"f:spec":{".":{},"f:a":{}}}`},
		},

		"our own updates":            {former: "shop", have: []string{"shop Apply v1 " + b, "shop Update v1 " + a}, want: []string{"shop Apply v1 " + both}},
		"our own updates, not named": {former: "old", have: []string{"shop Apply v1 " + b, "shop Update v1 " + a}},
		"our own finalizer":          {former: "shop", have: []string{"shop Apply v1 " + b, "shop Update v1 " + finalizer}},

		"under update":                 {update: true, former: "old", have: []string{"old Apply v1 " + a, "shop Update v1 " + b}, want: []string{"shop Update v1 " + both}},
		"under update, all is ours":    {update: true, former: "shop", have: []string{"shop Apply v1 " + a, "shop Update v1 " + b}},
		"under update, by version":     {update: true, former: "old", have: []string{"old Update v2 " + a, "shop Update v1 " + b}, want: []string{"shop Update v1 " + b, "shop Update v2 " + a}},
		"only another version":         {former: "old", have: []string{"old Update v2 " + a}, want: []string{"shop Apply v2 " + a}},
		"another version than ours":    {former: "old", have: []string{"shop Apply v1 " + b, "old Update v2 " + a}, want: []string{"shop Apply v1 " + b, "shop Update v2 " + a}},
		"two versions, one is live's":  {former: "old", have: []string{"old Update v1 " + b, "old Update v2 " + a}, want: []string{"shop Apply v1 " + b, "shop Update v2 " + a}},
		"our updates in other version": {former: "shop", have: []string{"shop Apply v1 " + b, "shop Update v2 " + a}},

		"a subresource": {former: "old", have: []string{"old Update v1/scale " + a}},
		"our subresource": {
			former: "old", have: []string{"shop Apply v1/scale " + b, "old Update v1 " + a},
			want: []string{"shop Apply v1/scale " + b, "shop Apply v1 " + a},
		},
		"only a finalizer": {former: "old", have: []string{"old Update v1 " + finalizer}},
		"what stays behind": {
			former: "old",
			have:   []string{`old Update v1 {"f:metadata":{"f:finalizers":{},"f:labels":{"f:x":{}},"f:ownerReferences":{"k:{\"uid\":\"1\"}":{}}},"f:status":{"f:ready":{}}}`},
			want: []string{
				`old Update v1 {"f:metadata":{"f:finalizers":{},"f:ownerReferences":{"k:{\"uid\":\"1\"}":{}}},"f:status":{"f:ready":{}}}`,
				`shop Apply v1 {"f:metadata":{"f:labels":{"f:x":{}}}}`,
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, former := diff.Writer{Manager: "shop", Apply: !c.update}, strings.Fields(c.former)
			live := managedWidget(managedBy(t, c.have...))
			before := marshal(t, live)
			patch, err := diff.Handover(live, w, former...)
			require.NoError(t, err)
			assert.Equal(t, before, marshal(t, live), "live is modified")
			if c.want == nil {
				assert.Nil(t, patch)
				return
			}
			want := managedBy(t, c.want...)
			assert.JSONEq(t, fmt.Sprintf(`[{"op": "replace", "path": "/metadata/managedFields", "value": %s},
				{"op": "replace", "path": "/metadata/resourceVersion", "value": "7"}]`, marshal(t, want)), string(patch))

			again, err := diff.Handover(managedWidget(want), w, former...)
			require.NoError(t, err)
			assert.Nil(t, again, "one patch is enough")
		})
	}
}

func TestHandoverPrefersTheVersionWrittenLast(t *testing.T) {
	entries := managedBy(t, `old Update v3 {"f:a":{}}`, `old Update v2 {"f:b":{}}`)
	entries[0].(object)["time"], entries[1].(object)["time"] = "2025-02-01T00:00:00Z", "2024-02-01T00:00:00Z"
	patch, err := diff.Handover(managedWidget(entries), diff.Writer{Manager: "shop", Apply: true}, "old")
	require.NoError(t, err)
	assert.Contains(t, string(patch), `"operation":"Apply","apiVersion":"example.com/v3","time":"2025-02-01T00:00:00Z"`)
}

func TestHandoverOfBadInput(t *testing.T) {
	shop := diff.Writer{Manager: "shop"}
	entry := func(fields string) []any {
		return []any{object{"manager": "old", "fieldsV1": json.RawMessage(fields)}}
	}
	for want, c := range map[string]struct {
		live any
		w    diff.Writer
	}{
		"live is null":                      {nil, shop},
		"live is a string":                  {"web", shop},
		"live at .":                         {make(chan int), shop},
		"Writer.Manager is empty":           {managedWidget(nil), diff.Writer{}},
		"metadata.resourceVersion":          {object{"metadata": object{"managedFields": entry(`{"f:a":{}}`)}}, shop},
		"live at metadata.managedFields: ":  {managedWidget("none"), shop},
		"live at metadata.managedFields[0]": {managedWidget(entry(`{"f:a":1}`)), shop},
	} {
		patch, err := diff.Handover(c.live, c.w, "old")
		assert.ErrorContains(t, err, want)
		assert.Nil(t, patch, want)
	}
}
