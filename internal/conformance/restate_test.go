package conformance

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// The server refuses some writes that want nothing new: they lack what it added on creation, or have another order or
// spelling. This file asks again in the server's own words. It has those from fresh, the dry run of creating desired,
// and does not use the library.

// restated returns desired with live's own bytes wherever creating desired would give what live holds.
// A text that the refusal names, and a list of texts that creation extends, are as creation has them.
func (c *controller) restated(desired, fresh object, refusal error) object {
	fresh = content(c.withIdentityOfLive(fresh, desired))
	out := c.root().restate(runtime.DeepCopyJSON(desired), fresh, content(c.live)).(object)
	out["metadata"] = desired["metadata"] // which the server locks in no kind
	spec, _ := out["spec"].(object)
	made, _ := fresh["spec"].(object)
	for name, v := range made {
		stated, _ := spec[name].([]any)
		list, _ := v.([]any)
		if isText(v) && refuses(refusal, "spec."+name) || len(stated) > 0 && len(list) > len(stated) && isText(list[0]) {
			spec[name] = v
		}
	}
	// Stating a Job's parallelism prevents the default of its completions, which creating desired would give.
	if completions := made["completions"]; completions != nil && spec["parallelism"] != nil {
		spec["completions"] = completions
	}
	for _, name := range admitted[c.Kind.Kind] {
		delete(spec, name)
		if v, claimed, _ := unstructured.NestedFieldNoCopy(desired, "spec", name); claimed {
			spec[name] = v
		}
	}
	return out
}

// admitted has the fields of a spec that admission sets on creation only. No later write gets them back.
var admitted = map[string][]string{
	"Node":                  {"taints"},
	"PersistentVolumeClaim": {"storageClassName"},
	"Pod":                   {"serviceAccount", "serviceAccountName", "priority", "preemptionPolicy"},
}

// withIdentityOfLive replaces what a dry run makes up: a uid, wherever it is copied to, and addresses.
func (c *controller) withIdentityOfLive(fresh, desired object) (out object) {
	text, err := json.Marshal(fresh)
	require.NoError(c.t, err)
	pairs := []string{string(view(fresh).GetUID()), string(view(c.live).GetUID())}
	made, _ := field(fresh, "spec", "clusterIPs").([]any)
	held, _ := field(c.live, "spec", "clusterIPs").([]any)
	stated, _ := field(desired, "spec", "clusterIPs").([]any)
	for i, address := range made[:min(len(made), len(held))] {
		family := func(o object) any { return field(o, "spec", "ipFamilies").([]any)[i] }
		isMadeUp := i >= len(stated) && address != "None" && address != field(desired, "spec", "clusterIP")
		if isMadeUp && held[i] != "None" && family(fresh) == family(c.live) {
			pairs = append(pairs, `"`+address.(string)+`"`, `"`+held[i].(string)+`"`)
		}
	}
	require.NoError(c.t, json.Unmarshal([]byte(strings.NewReplacer(pairs...).Replace(string(text))), &out))
	return out
}

func refuses(refusal error, path string) bool {
	status, ok := errors.AsType[*apierrors.StatusError](refusal)
	return ok && status.ErrStatus.Details != nil &&
		slices.ContainsFunc(status.ErrStatus.Details.Causes, func(c metav1.StatusCause) bool { return c.Field == path })
}

func isText(v any) bool {
	_, ok := v.(string)
	return ok
}

func (p place) restate(desired, fresh, live any) any {
	if p.same(fresh, live) {
		return live
	}
	switch fresh := fresh.(type) {
	case object:
		want, _ := desired.(object)
		have, _ := live.(object)
		out := object{}
		for name, member := range want {
			if _, stored := fresh[name]; stored || have[name] != nil || !isNothing(member) {
				out[name] = member
			}
		}
		for name, member := range fresh {
			if have[name] == nil {
				continue
			}
			if restated := p.member(name).restate(want[name], member, have[name]); restated != nil {
				out[name] = restated
			}
		}
		if want != nil || len(out) > 0 {
			return out
		}
	case []any:
		return p.arrange(desired, fresh, live, place.restate)
	}
	return desired
}

func isNothing(v any) bool {
	return v == nil || reflect.DeepEqual(v, object{}) || reflect.DeepEqual(v, []any{})
}

// inOrderOf returns a copy of desired whose order-free lists have the order of live's. New items come last.
func (p place) inOrderOf(desired, fresh, live any) any {
	switch want := desired.(type) {
	case object:
		made, _ := fresh.(object)
		have, _ := live.(object)
		out := object{}
		for name, member := range want {
			out[name] = p.member(name).inOrderOf(member, made[name], have[name])
		}
		return out
	case []any:
		return p.arrange(want, fresh, live, place.inOrderOf)
	}
	return desired
}

// arrange puts a list in live's order, and passes each item that live has too through each.
func (p place) arrange(desired, fresh, live any, each func(p place, desired, fresh, live any) any) any {
	want, _ := desired.([]any)
	made, _ := fresh.([]any)
	have, _ := live.([]any)
	if len(want) == 0 || len(made) < len(want) {
		return desired
	}
	partners, order := p.partners(made, have), make([]int, len(want))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(partners[a], partners[b]) })
	out := make([]any, len(want))
	for to, from := range order {
		if out[to] = want[from]; partners[from] < len(have) {
			out[to] = each(p.item(), want[from], made[from], have[partners[from]])
		}
	}
	return out
}

// partners returns, for each item of fresh, the index of the item of live that it continues, or len(live).
func (p place) partners(fresh, live []any) []int {
	partners := make([]int, len(fresh))
	if !p.isOrderFree(fresh) || !p.isOrderFree(live) {
		for i := range partners {
			partners[i] = min(i, len(live))
		}
		return partners
	}
	for i := range partners {
		partners[i] = len(live)
	}
	sameName := func(a, b any) bool {
		x, _ := a.(object)
		y, _ := b.(object)
		return x != nil && y != nil && x["name"] == y["name"]
	}
	for _, continues := range []func(a, b any) bool{p.item().same, sameName} {
		for i := range fresh {
			for j := range live {
				if partners[i] == len(live) && !slices.Contains(partners, j) && continues(fresh[i], live[j]) {
					partners[i] = j
				}
			}
		}
	}
	return partners
}
