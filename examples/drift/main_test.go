package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func Example() {
	run(nil, nil, os.Stdout, os.Stdout)
	// Output:
	// shop-operator applied a Deployment, a Service and a Secret. The server filled in
	// defaults and a cluster IP, an autoscaler set the replicas, and a mesh added a
	// sidecar. None of that calls for a write, and nor does listing env in another order
	// or writing 500m as 0.5. But now the operator wants a new image, one variable
	// fewer and a new password:
	//
	//   $ drift -manager shop-operator -apply sample/desired.yaml sample/live.yaml
	//
	// Deployment shop/checkout: drift
	//   spec.template.spec.containers[name=app].env[name=DEBUG]: removed {"name": "DEBUG", "value": "1"}
	//   spec.template.spec.containers[name=app].image: "example.com/checkout:1.4" → "example.com/checkout:1.5"
	//   this restarts pods
	//   note: spec.template.spec.containers[name=app].env: an apply of desired itself would also reorder or respell this field, or change an ignored or initial value in it: send ApplyBody's result instead
	//   note: spec.replicas: set by manager "autoscaler", and kept
	//   note: spec.template.spec.containers[name=proxy]: set by manager "mesh", and kept
	// Service shop/checkout: no drift
	// Secret shop/checkout: drift
	//   data.password: *** → ***
	//
	// Run it on your own files: drift -h
}

// drift runs the command in a folder with two files, want and have. The second is also standard input.
func drift(t *testing.T, want, have string, args ...string) (code int, output string) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("want", []byte(want), 0o600))
	require.NoError(t, os.WriteFile("have", []byte(have), 0o600))
	if args == nil {
		args = []string{"want", "have"}
	}
	var stdout, stderr strings.Builder
	code = run(args, strings.NewReader(have), &stdout, &stderr)
	assert.Equal(t, code == exitError, stderr.Len() > 0, "errors, and only errors, go to standard error")
	return code, stdout.String() + stderr.String()
}

func configMap(metadata, data string) string {
	return "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {" + metadata + "}\ndata: {" + data + "}\n"
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		block = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  k: |\n    é/😀\n"
		bare  = `"metadata": {"name": "a"}, "data": {"k": "\u00e9\/\ud83d\ude00\n"}`
		whole = `{"apiVersion": "v1", "kind": "ConfigMap", ` + bare + `}`
		other = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}`
	)
	crlf := strings.ReplaceAll(block, "\n", "\r\n")
	for name, saved := range map[string]string{
		"empty documents":  "# head\n---\n---\n# nothing\n---\n" + block + "...\n---\n",
		"CRLF":             crlf,
		"byte order mark":  "\ufeff" + block,
		"joined files":     "\ufeff" + configMap("name: b", "") + "---\n\ufeff" + block,
		"PowerShell":       inUTF16(crlf, binary.LittleEndian),
		"UTF-16 JSON":      inUTF16(whole, binary.BigEndian),
		"JSON with tabs":   strings.ReplaceAll(whole, " ", "\n\t"),
		"JSON stream":      other + "\n" + whole,
		"JSON array":       "[" + other + "," + whole + "]",
		"kubectl's List":   `{"apiVersion": "v1", "kind": "List", "metadata": {}, "items": [` + other + "," + whole + "]}",
		"the server's own": `{"apiVersion": "v1", "kind": "ConfigMapList", "items": [{` + bare + "}]}",
		"flow YAML":        `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: "é/😀\n"}}`,
		"listed twice":     block + "---\n" + block,
	} {
		t.Run(name, func(t *testing.T) {
			code, output := drift(t, block, saved, "want", "-")
			assert.Equal(t, exitSame, code)
			assert.Equal(t, "ConfigMap a: no drift\n", output)
		})
	}
}

// aliasBomb is a line of ten values, and lines that each repeat the one before ten times.
func aliasBomb() string {
	text := "l0: &l0 [" + strings.Repeat("x,", 10) + "]\n"
	for i := range 30 {
		text += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*l%d,", i), 10))
	}
	return text
}

func TestVerdicts(t *testing.T) {
	const role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: "
	inShop, inLab := configMap("name: a, namespace: shop", "k: v"), configMap("name: a, namespace: lab", "k: w")
	for name, tt := range map[string]struct {
		want, have string
		code       int
		output     string
	}{
		"by namespace":       {inLab, inShop + inLab, exitSame, "ConfigMap lab/a: no drift\n"},
		"namespace omitted":  {configMap("name: a", "k: w"), inShop, exitDrift, "ConfigMap shop/a: drift\n  data.k: \"v\" → \"w\"\n"},
		"needless namespace": {role + "{name: a, namespace: shop}", role + "{name: a}", exitSame, "ClusterRole a: no drift\n"},
		"other namespace":    {inLab, inShop, exitDrift, "ConfigMap lab/a: missing from have\n"},
		"other group":        {inLab, strings.Replace(inLab, "v1", "example.com/v1", 1), exitDrift, "missing from have"},
		"nothing live":       {inLab, "", exitDrift, "missing from have"},
		"empty List":         {inLab, "{apiVersion: v1, kind: List, items: []}", exitDrift, "missing from have"},
		"immutable":          {inLab, configMap("name: a", "k: v") + "immutable: true", exitDrift, "drift that cannot be written in place"},
		"control characters": {configMap(`name: "a\e[2J"`, ""), "", exitDrift, `ConfigMap a\x1b[2J: missing`},

		"ambiguous":       {configMap("name: a", ""), inShop + inLab, exitError, "want: object 1: ConfigMap a could be ConfigMap shop/a (have: object 1) or ConfigMap lab/a (have: object 2)"},
		"copies differ":   {inLab, inLab + configMap("name: a, namespace: lab", ""), exitError, "have: object 2: ConfigMap lab/a differs from its other copy (have: object 1)"},
		"other version":   {inLab, strings.Replace(inLab, "v1", "v2", 1), exitError, "want: object 1: ConfigMap lab/a, against have: object 1: diff: desired has the kind"},
		"nothing desired": {"# none\n", inLab, exitError, "want: the file holds no objects"},
		"no name":         {inLab + configMap("", ""), inLab, exitError, "want: object 2 has no metadata.name"},
		"numeric name":    {configMap("name: 7", ""), inLab, exitError, "want: config: manifest: line 2: metadata.name is not a string"},
		"bad List item":   {inLab, "{\"kind\": \"List\",\n\"items\": [\n{}]}", exitError, "have: config: manifest: line 3: the object has no apiVersion"},
		"a table":         {inLab, "NAME  DATA\na     1\n", exitError, "have: config: manifest: line 1: want a Kubernetes object, but found plain text"},
		"bad YAML":        {inLab + "x:\n  a: 1\n b: 2\n", inLab, exitError, "want: config: manifest: line 8: did not find expected key"},
		"bad JSON":        {inLab, "{\n\"a\": 1\n\"b\": 2}", exitError, "have: config: manifest: line 3, column 1: expected a comma or }"},
		"cut JSON":        {inLab, "{\n\"a\": [1,\n", exitError, "have: config: manifest: line 3, column 1: the text ends before its value does"},
		"repeated key":    {configMap("name: a", "x: z") + "data: {k: w}\n", inLab, exitSame, "ConfigMap lab/a: no drift"},
		"a tab":           {inLab + "x:\n\ta: 1\n", inLab, exitError, "(line 7 is indented with a tab)"},
		"no-break space":  {inLab + "x:\n\u00a0\u00a0a: 1\n", inLab, exitError, "line 7: a key is indented with a no-break space"},
		"no-break colon":  {"apiVersion: v1\nkind: Pod\nmetadata:\n  name:\u00a0a\n", inLab, exitError, "line 4, column 7: a no-break space follows this colon"},
		"JSON comment":    {inLab, "{\n/* a */ \"kind\": \"List\"}", exitError, "line 2, column 1: JSON has no comments"},
		"a template":      {inLab + "x: {{ .Values.x }}\n", inLab, exitError, "want: config: manifest: line 6: a key is not a string"},
		"Latin-1":         {inLab + "x: caf\xe9\n", inLab, exitError, "want: config: manifest: line 6, column 7: the text is not UTF-8"},
		"alias cycle":     {inLab + "x: &x [*x]\n", inLab, exitError, "want: config: manifest: line 6, column 8: an alias stands inside its own anchor"},
		"alias bomb":      {inLab + aliasBomb(), inLab, exitError, "want: config: manifest: line 12, column 18: aliases expand past the limit of 64 MiB"},
		"alias too far":   {inLab + "x: &x 1\n---\nx: *x\n", inLab, exitError, "line 8: an alias has no anchor in its document"},
		"bad merge":       {inLab + "<<: 3\n", inLab, exitError, "want: config: manifest: line 6: << needs a mapping"},
		"bad tag":         {inLab + "x: !!int hunter2\n", inLab, exitError, "want: config: manifest: line 6: a value is out of range, or does not fit its tag\n"},
	} {
		t.Run(name, func(t *testing.T) {
			code, output := drift(t, tt.want, tt.have)
			assert.Equal(t, tt.code, code)
			assert.Contains(t, output, tt.output)
		})
	}
}

func TestCRD(t *testing.T) {
	const crd = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routers.example.com}
spec:
  group: example.com
  names: {kind: Router}
  scope: Namespaced
  versions:
    - name: v1
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            zones: {type: array, items: {type: string}, x-kubernetes-list-type: set}
`
	const router = "---\napiVersion: example.com/v1\nkind: Router\nmetadata: {name: a}\nzones: "
	want, have := router+"[east, west]\n", router+"[west, east]\n"+crd

	code, output := drift(t, want, have)
	assert.Equal(t, exitDrift, code, output)
	code, output = drift(t, want, have, "want", "have", "-crd", "have")
	assert.Equal(t, exitSame, code, output)
	_, output = drift(t, want, have, "-crd", "want", "want", "have")
	assert.Equal(t, "drift: want: the file holds no CustomResourceDefinition\n", output)
	_, output = drift(t, want, strings.Replace(have, "names:", "name:", 1), "-crd", "have", "want", "have")
	assert.Contains(t, output, "drift: have: object 2: normalize: rule CRD: spec.names: is missing")
}

func TestArguments(t *testing.T) {
	for args, tt := range map[string]struct {
		code   int
		output string
	}{
		"-h":               {exitSame, "-manager NAME\n"},
		"want":             {exitError, "want two files"},
		"-force want have": {exitError, "flag provided but not defined: -force"},
		"- -":              {exitError, "only one file can be standard input"},
		"want gone":        {exitError, "open gone: "},
	} {
		t.Run(args, func(t *testing.T) {
			code, output := drift(t, configMap("name: a", ""), "", strings.Fields(args)...)
			assert.Equal(t, tt.code, code)
			assert.Contains(t, output, tt.output)
		})
	}
}
