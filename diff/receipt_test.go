package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

// Admission has rewritten the image, and an autoscaler has set the replicas.
const (
	receiptDesired = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"template": {"spec": {"containers": [
		{"name": "app", "image": "web:1", "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}], "resources": {"limits": {"cpu": "1"}}}]}}}}`
	receiptStored = `{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "uid": "u1", "resourceVersion": "1", "generation": 1},
		"spec": {"replicas": 9, "paused": true, "template": {"spec": {"containers": [
		{"name": "app", "image": "mirror/web:1", "tty": true, "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}], "resources": {"limits": {"cpu": "1"}}}]}}},
		"status": {"replicas": 1}}`
)

// edited decodes a text after one replacement, written as "old => new".
func edited(t *testing.T, text, edit string) object {
	t.Helper()
	from, to, _ := strings.Cut(edit, " => ")
	require.Contains(t, text, from)
	return decode(t, strings.Replace(text, from, to, 1))
}

func TestReceiptCovers(t *testing.T) {
	const swap = `{"name": "A", "value": "1"}, {"name": "B", "value": "2"} => {"name": "B", "value": "2"}, {"name": "A", "value": "1"}`
	for name, c := range map[string]struct {
		desired, live string
		rule          normalize.Rule
		covered       bool
	}{
		"nothing changes":          {covered: true},
		"status":                   {live: `"replicas": 1 => "replicas": 2`, covered: true},
		"desired's status":         {desired: `"spec": => "status": {"replicas": 3}, "spec":`, covered: true},
		"bookkeeping":              {live: `"1", "generation": 1 => "2", "generation": 2, "managedFields": [{"manager": "x"}]`, covered: true},
		"another order":            {desired: swap, live: swap, covered: true},
		"another spelling":         {desired: `"cpu": "1" => "cpu": "1000m"`, covered: true},
		"no kind in desired":       {desired: `"apiVersion": "apps/v1", "kind": "Deployment", => `, covered: true},
		"no kind in live":          {live: `"apiVersion": "apps/v1", "kind": "Deployment", => `, covered: true},
		"a default that live has":  {desired: `"spec": { => "spec": {"revisionHistoryLimit": 10, "strategy": {},`, covered: true},
		"an ignored value changes": {live: `9 => 5`, rule: normalize.Ignore("spec.replicas"), covered: true},
		"an ignored default":       {desired: `"spec": { => "spec": {"replicas": 1,`, rule: normalize.Ignore("spec.replicas"), covered: true},
		"live's initial value":     {live: `9 => 5`, rule: normalize.Initial("spec.replicas"), covered: true},
		"a new initial value":      {desired: `"value": "1" => "value": "7"`, live: swap, rule: normalize.Initial("**.env[name=A].value"), covered: true},
		"a new initial item":       {desired: `"value": "1" => "value": "7"`, rule: normalize.Initial("**.env[name=A]"), covered: true},

		"an initial value is lost":         {live: `, "value": "1" => `, rule: normalize.Initial("**.env[*].value")},
		"an initial item is lost":          {live: `{"name": "A", "value": "1"}, => `, rule: normalize.Initial("**.env[name=A]")},
		"an initial value is due":          {desired: `"image" => "workingDir": "/", "image"`, rule: normalize.Initial("**.workingDir")},
		"a change beside an initial value": {desired: `web:1 => web:2`, rule: normalize.Initial("**.value")},
		"a new image":                      {desired: `web:1 => web:2`},
		"a variable is dropped":            {desired: `{"name": "A", "value": "1"}, => `},
		"a rival's edit":                   {live: `mirror/web:1 => mirror/web:0`},
		"a rival's label":                  {live: `"uid" => "labels": {"a": "b"}, "uid"`},
		"another object":                   {live: `u1 => u2`},
		"live is being deleted":            {live: `"uid" => "deletionTimestamp": "2025-01-01T00:00:00Z", "uid"`},
		"a default that live lacks":        {desired: `"spec": { => "spec": {"replicas": 1,`},
		"a zero that live lacks":           {desired: `"spec": { => "spec": {"paused": false,`},
		"such a zero in an item":           {desired: `"image" => "tty": false, "image"`},
	} {
		t.Run(name, func(t *testing.T) {
			receipt, err := diff.NewReceipt(decode(t, receiptDesired), decode(t, receiptStored), c.rule)
			require.NoError(t, err)
			covered, err := receipt.Covers(edited(t, receiptDesired, c.desired), edited(t, receiptStored, c.live), c.rule)
			require.NoError(t, err)
			assert.Equal(t, c.covered, covered)
		})
	}
}

func TestReceiptSeesAStatusThatIsWritten(t *testing.T) {
	crd := normalize.CRD(decode(t, `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": {"group": "example.com", "names": {"kind": "Widget"},
		"versions": [{"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`))
	in := func(phase string) object {
		o := widgetWith(object{})
		o["status"] = object{"phase": phase}
		return o
	}
	receipt := must(diff.NewReceipt(in("A"), in("A"), crd))(t, "")
	assert.True(t, must(receipt.Covers(in("A"), in("A"), crd))(t, ""))
	assert.False(t, must(receipt.Covers(in("B"), in("A"), crd))(t, ""))
	assert.False(t, must(receipt.Covers(in("A"), in("B"), crd))(t, ""))
}

func TestReceiptOfAGeneratedPassword(t *testing.T) {
	initial := normalize.Initial("data.password")
	secret := func(member string) object {
		return decode(t, `{"apiVersion": "v1", "kind": "Secret", "metadata": {"uid": "u"}`+member+`}`)
	}
	stored, regenerated := secret(`, "data": {"password": "YQ=="}`), secret(`, "stringData": {"password": "b"}`)
	receipt := must(diff.NewReceipt(secret(`, "stringData": {"password": "a"}`), stored, initial))(t, "")
	assert.True(t, must(receipt.Covers(regenerated, stored, initial))(t, ""))
	assert.False(t, must(receipt.Covers(regenerated, secret(""), initial))(t, ""))
}

func TestReceiptOfAGeneratedValueInAText(t *testing.T) {
	rules := normalize.MustCompile(normalize.Text("data.conf", config.JSON), normalize.Initial("data.conf.token"))
	with := func(conf string) object { return object{"data": object{"conf": conf}} }
	receipt := must(diff.NewReceipt(with(`{"token": "a"}`), with(`{"token": "a"}`), rules))(t, "")
	assert.True(t, must(receipt.Covers(with(`{"token": "b"}`), with(`{"token": "a"}`), rules))(t, ""))
	assert.False(t, must(receipt.Covers(with(`{}`), with(`{"token": "a"}`), rules))(t, ""))
}

func TestReceiptGoesByWhatIsSent(t *testing.T) {
	type settings struct {
		Size  int `json:"size"`
		Cache int `json:"-"`
	}
	byFields := normalize.GoFields()
	receipt := must(diff.NewReceipt(settings{1, 1}, settings{1, 1}, byFields))(t, "")
	assert.True(t, must(receipt.Covers(settings{1, 2}, object{"size": 1}, byFields))(t, ""))
	assert.False(t, must(receipt.Covers(settings{2, 1}, settings{1, 1}, byFields))(t, ""))
}

func TestZeroReceiptCoversNothing(t *testing.T) {
	assert.False(t, must(diff.Receipt{}.Covers(object{}, object{}))(t, ""))
}

func TestReceiptShowsNoSecret(t *testing.T) {
	secret := func(password string) object { return kindHolding("Secret", "stringData", password) }
	receipt := must(diff.NewReceipt(secret("hunter2"), secret("hunter2")))(t, "")
	assert.False(t, must(receipt.Covers(secret("hunter3"), secret("hunter2")))(t, ""))
	printed := fmt.Sprintf("%v %+v %#v %s %q", receipt, receipt, receipt, any(receipt), any(receipt)) + marshal(t, receipt)
	assert.NotContains(t, printed, "hunter2")
	assert.NotContains(t, printed, "aHVudGVyMg")
}

func TestReceiptOfBadInput(t *testing.T) {
	good := widgetWith(object{})
	cycle := object{}
	cycle["a"], cycle["b"] = cycle, cycle
	for want, c := range map[string]struct {
		desired, stored any
		rule            normalize.Rule
	}{
		"desired is null":   {desired: nil, stored: good},
		"stored is null":    {desired: good, stored: (*gadget)(nil)},
		"desired is a list": {desired: []int{1}, stored: good},
		`the kind "Secret"`: {desired: inSecret(""), stored: good},
		"desired at spec.c": {desired: widgetWith(object{"c": make(chan int)}), stored: good},
		"stored at spec.a":  {desired: good, stored: widgetWith(cycle)},
		"rule Ignore":       {desired: good, stored: good, rule: normalize.Ignore("a[")},
	} {
		receipt, err := diff.NewReceipt(c.desired, c.stored, c.rule)
		assert.ErrorContains(t, err, want)
		assert.Zero(t, receipt, want)
		covered, err := receipt.Covers(c.desired, c.stored, c.rule)
		assert.Error(t, err, want)
		assert.False(t, covered, want)
	}
}
