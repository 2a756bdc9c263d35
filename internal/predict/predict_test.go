package predict_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/predict"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// arm is a write of a pod spec, in YAML. Ours and theirs are what two managers have in managedFields.
type arm struct {
	name          string
	update        bool
	desired, live string
	ours, theirs  string
	want          string
	notes         []schema.Note
}

const app = `'k:{"name":"app"}'`

func note(kind schema.NoteKind, below path.Place, detail string) []schema.Note {
	return []schema.Note{{Kind: kind, Place: "template.spec." + below, Detail: detail}}
}

var arms = []arm{{
	name:    "a scalar is desired's, whoever set it",
	desired: `{hostname: a}`, live: `{hostname: b}`, theirs: `{f:hostname: {}}`,
	want: `{hostname: a}`,
}, {
	name:    "apply would remove an object with its last part",
	desired: `{dnsConfig: {}}`, live: `{dnsConfig: {searches: [a]}}`, ours: `{f:dnsConfig: {f:searches: {}}}`,
	want: `{dnsConfig: {}}`, notes: note(schema.Collapsed, "dnsConfig", ""),
}, {
	name:    "a zero is a claim",
	desired: `{hostPID: false}`, live: `{hostPID: true}`, theirs: `{f:hostPID: {}}`,
	want: `{hostPID: false}`,
}, {
	name:    "an atomic map is replaced whole",
	desired: `{nodeSelector: {a: x}}`, live: `{nodeSelector: {a: x, b: x}}`, theirs: `{f:nodeSelector: {}}`,
	want: `{nodeSelector: {a: x}}`,
}, {
	name:    "null clears an atomic list under apply",
	desired: `{tolerations: null}`, live: `{tolerations: [{key: a}]}`, theirs: `{f:tolerations: {}}`,
	want: `{}`,
}, {
	name: "null says nothing under update", update: true,
	desired: `{tolerations: null}`, live: `{tolerations: [{key: a}]}`, theirs: `{f:tolerations: {}}`,
	want: `{tolerations: [{key: a}]}`, notes: note(schema.Added, "tolerations", "them"),
}, {
	name:    "what means the same keeps live's order and spelling",
	desired: `{hostname: a, overhead: {cpu: 1000m}, imagePullSecrets: [{name: b}, {name: a}]}`,
	live:    `{overhead: {cpu: "1"}, imagePullSecrets: [{name: a}, {name: b}]}`,
	want:    `{hostname: a, overhead: {cpu: "1"}, imagePullSecrets: [{name: a}, {name: b}]}`,
}, {
	name:    "our items fill their slots in our order, and theirs stay put",
	desired: `{containers: [{name: b}, {name: a}]}`, live: `{containers: [{name: a}, {name: app}, {name: b}]}`,
	theirs: `{f:containers: {` + app + `: {}}}`,
	want:   `{containers: [{name: b}, {name: app}, {name: a}]}`, notes: note(schema.Added, "containers[name=app]", "them"),
}, {
	name:    "what is only ours is pruned",
	desired: `{}`, live: `{hostname: a}`, ours: `{f:hostname: {}}`,
	want: `{}`,
}, {
	name:    "a scalar that is theirs too stays",
	desired: `{}`, live: `{hostname: a}`, ours: `{f:hostname: {}}`, theirs: `{f:hostname: {}}`,
	want: `{hostname: a}`, notes: note(schema.Added, "hostname", "them"),
}, {
	name:    "what is nobody's stays",
	desired: `{}`, live: `{hostname: a}`,
	want: `{hostname: a}`,
}, {
	name:    "our default stays as it is written",
	desired: `{}`, live: `{dnsPolicy: ClusterFirst}`, ours: `{f:dnsPolicy: {}}`,
	want: `{dnsPolicy: ClusterFirst}`,
}, {
	name:    "a shared object loses only our parts",
	desired: `{}`, live: `{securityContext: {fsGroup: 1, runAsUser: 2}}`,
	ours: `{f:securityContext: {f:fsGroup: {}}}`, theirs: `{f:securityContext: {f:runAsUser: {}}}`,
	want: `{securityContext: {runAsUser: 2}}`, notes: note(schema.Added, "securityContext.runAsUser", "them"),
}, {
	name:    "our item goes with what they added to it",
	desired: `{}`, live: `{containers: [{name: app, image: a, tty: true}]}`,
	ours: `{f:containers: {` + app + `: {.: {}, f:image: {}}}}`, theirs: `{f:containers: {` + app + `: {f:tty: {}}}}`,
	want: `{}`,
}, {
	name:    "apply prunes our map with what nobody owns in it",
	desired: `{}`, live: `{overhead: {cpu: 1, memory: 1}}`, ours: `{f:overhead: {f:cpu: {}}}`,
	want: `{}`,
}, {
	name: "an update carries what nobody owns in our map", update: true,
	desired: `{}`, live: `{overhead: {cpu: 1, memory: 1}}`, ours: `{f:overhead: {f:cpu: {}}}`,
	want: `{overhead: {memory: 1}}`,
}, {
	name:    "their part goes if it is invalid without ours",
	desired: `{}`, live: `{containers: [{name: app, image: a, tty: true}]}`,
	ours: `{f:containers: {` + app + `: {.: {}, f:image: {}}}}`, theirs: `{f:containers: {` + app + `: {.: {}, f:tty: {}}}}`,
	want: `{}`, notes: note(schema.Evicted, "containers[name=app]", ""),
}, {
	name:    "our member of a union evicts theirs",
	desired: `{volumes: [{name: app, emptyDir: {medium: Memory}}]}`, live: `{volumes: [{name: app, hostPath: {path: /}}]}`,
	theirs: `{f:volumes: {` + app + `: {f:hostPath: {}}}}`,
	want:   `{volumes: [{name: app, emptyDir: {medium: Memory}}]}`, notes: note(schema.Evicted, "volumes[name=app].hostPath", ""),
}, {
	name:    "our port evicts theirs of the same name",
	desired: `{containers: [{name: app, ports: [{name: web, containerPort: 1}]}]}`,
	live:    `{containers: [{name: app, ports: [{name: web, containerPort: 2}]}]}`,
	want:    `{containers: [{name: app, ports: [{name: web, containerPort: 1}]}]}`,
	notes:   note(schema.Evicted, "containers[name=app].ports[containerPort=2,protocol=TCP]", ""),
}}

func decode(t *testing.T, text string) value.Value {
	t.Helper()
	var x any
	require.NoError(t, yaml.Unmarshal([]byte(text), &x), text)
	return value.Of(x)
}

func jsonOf(t *testing.T, x value.Value) string {
	t.Helper()
	plain, err := x.Plain()
	require.NoError(t, err)
	data, err := json.Marshal(plain)
	require.NoError(t, err)
	return string(data)
}

func TestEachArm(t *testing.T) {
	template := func(metadata, spec string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: PodTemplate, metadata: {%s}, template: {spec: %s}}`, metadata, spec)
	}
	entry := func(manager, fields string) string {
		return fmt.Sprintf(`{manager: %s, operation: Apply, fieldsV1: {f:template: {f:spec: %s}}}`, manager, cmp.Or(fields, `{}`))
	}
	for _, a := range arms {
		t.Run(a.name, func(t *testing.T) {
			v := view.New(rule.Rule{}, view.Predicting)
			defer v.Close()
			result, err := predict.Write(v, predict.Request{
				Desired: decode(t, template("", a.desired)),
				Live:    decode(t, template("managedFields: ["+entry("us", a.ours)+", "+entry("them", a.theirs)+"]", a.live)),
				Manager: "us",
				Apply:   !a.update,
			})
			require.NoError(t, err)
			require.NoError(t, v.Err())
			assert.JSONEq(t, jsonOf(t, decode(t, a.want)), jsonOf(t, result.Object().Get("template", "spec")))
			assert.ElementsMatch(t, a.notes, result.Notes)
		})
	}
}
