package conformance

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/normalize"
)

// oldWidget is the Go type of a program that knows only some of a Widget's fields.
type oldWidget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec oldSpec `json:"spec"`
}

type oldSpec struct {
	Priority  int32            `json:"priority"`
	Note      *string          `json:"note,omitempty"`
	Timeout   *metav1.Duration `json:"timeout,omitempty"`
	NotBefore metav1.Time      `json:"notBefore"`
	Retry     *oldRetry        `json:"retry,omitempty"`
	Listeners []oldListener    `json:"listeners,omitempty"`
}

type oldRetry struct {
	Jitter bool `json:"jitter"`
}

type oldListener struct {
	Port  int32    `json:"port"`
	Hosts []string `json:"hosts,omitempty"`
}

func TestAnUpdateKeepsWhatDesiredsGoTypeCannotHold(t *testing.T) {
	widgets := serveKind(t, startCluster(t), "Widget")
	const admins = `note: null, timeout: 120s, notBefore: "2030-01-02T04:04:05+01:00", memory: 1024Mi, mode: Fast,
		filters: [], groups: {a: []}, config: {a: null, b: [], c: 1.5, d: 9007199254740993}`
	for name, rules := range map[string][]normalize.Rule{"with the CRD": widgets.rules, "without it": nil} {
		t.Run(name, func(t *testing.T) {
			c := controller{served: widgets, t: t}
			desired := oldWidget{
				TypeMeta: metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}, ObjectMeta: metav1.ObjectMeta{Name: "web", Namespace: "work"},
				Spec: oldSpec{Priority: 1, Retry: &oldRetry{true}, Listeners: []oldListener{{80, []string{"a"}}, {81, nil}}},
			}
			live, err := widgets.Create(c.wire(desired), apiserver.Write{Manager: us})
			require.NoError(t, err)
			defer func() { require.NoError(t, widgets.Delete(live)) }()

			spec := live["spec"].(object)
			maps.Copy(spec, parse(t, `{`+admins+`}`))
			spec["retry"].(object)["reasons"] = []any{"a"}
			spec["listeners"].([]any)[0].(object)["class"] = "a"
			live, err = widgets.Update(live, apiserver.Write{Manager: them})
			require.NoError(t, err)

			desired.Spec = oldSpec{Priority: 2, Listeners: []oldListener{{80, nil}}}
			merged, report, err := diff.Merge(desired, view(live), diff.Writer{Manager: us}, rules...)
			require.NoError(t, err)
			require.Equal(t, diff.RemedyWrite, report.Remedy(), report)
			live, err = widgets.Update(merged.Object, apiserver.Write{Manager: us})
			require.NoError(t, err)

			assert.Equal(t, parse(t, `{`+admins+`, priority: 2, retry: {attempts: 3, reasons: [a]}, listeners: [{port: 80, protocol: TCP, class: a}],
				enabled: true, replicas: 1, methods: [a, b], fallback: {attempts: 3}}`), live["spec"], report)
		})
	}
}
