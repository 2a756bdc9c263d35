package conformance

import (
	"cmp"
	_ "embed" // for orders.yaml
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// This file says which stored objects mean the same. It does not use the library.

// likeness says how two stored objects differ.
type likeness int

const (
	identical likeness = iota
	respelled          // in an order that means nothing, or the spelling of equal values
	different
)

func (k *served) compare(a, b object) likeness {
	switch a, b = content(a), content(b); {
	case reflect.DeepEqual(a, b):
		return identical
	case k.root().same(a, b):
		return respelled
	}
	return different
}

// content returns a copy of o without its status, and without the server's record of writes.
func content(o object) object {
	u := view(runtime.DeepCopyJSON(o))
	delete(u.Object, "status")
	u.SetManagedFields(nil)
	u.SetResourceVersion("")
	u.SetGeneration(0)
	u.SetUID("")
	u.SetCreationTimestamp(metav1.Time{})
	if unstructured.RemoveNestedField(u.Object, "metadata", "annotations", "deprecated.daemonset.template.generation"); len(u.GetAnnotations()) == 0 {
		u.SetAnnotations(nil)
	}
	for _, taint := range deviceTaints(u.Object) {
		if isMadeUpTime(taint.members["timeAdded"]) {
			taint.members["timeAdded"] = "2000-01-01T00:00:00Z"
		}
	}
	return u.Object
}

// place is where a value stands in an object. All items of a list have the same place.
type place struct {
	path   string       // such as .Pod.spec.containers.args
	goType reflect.Type // nil if the kind's Go type does not say

	anyOrder bool // all lists at and below it are taken for order-free
}

func (k *served) root() place {
	return place{path: "." + k.Kind.Kind, goType: reflect.TypeOf(k.New()).Elem()}
}

func (p place) member(name string) place {
	return place{p.path + "." + name, memberType(p.goType, name), p.anyOrder}
}

func (p place) item() place { return place{p.path, memberType(p.goType, ""), p.anyOrder} }

func (p place) is(end string) bool { return strings.HasSuffix(p.path, "."+end) }

func memberType(t reflect.Type, name string) reflect.Type { return indirect(declaredType(t, name)) }

func declaredType(t reflect.Type, name string) reflect.Type {
	switch {
	case t == nil:
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return t.Elem()
	case t.Kind() == reflect.Struct:
		for _, f := range reflect.VisibleFields(t) {
			if tag, _, _ := strings.Cut(f.Tag.Get("json"), ","); tag == name {
				return f.Type
			}
		}
	}
	return nil
}

func indirect(t reflect.Type) reflect.Type {
	if t != nil && t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func (p place) same(a, b any) bool { return reflect.DeepEqual(p.meaning(a), p.meaning(b)) }

// meaning returns a copy of v in one order and one spelling, without nulls and empty lists.
func (p place) meaning(v any) any {
	if p.goType == reflect.TypeFor[runtime.RawExtension]() {
		return v // some other program reads it
	}
	switch v := v.(type) {
	case object:
		members := object{}
		for name, member := range v {
			if m := p.member(name).meaning(member); m != nil {
				members[name] = m
			} else if member != nil && p.goType != nil && p.goType.Kind() == reflect.Map {
				members[name] = member // the key of an empty list is data
			}
		}
		return members
	case []any:
		if len(v) == 0 {
			return nil
		}
		items := make([]any, len(v))
		for i := range v {
			items[i] = p.item().meaning(v[i])
		}
		if p.is("env") && !p.anyOrder {
			items = withBindings(items)
		}
		byText := func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
		if p.anyOrder || p.is("env") || p.isOrderFree(v) {
			slices.SortFunc(items, byText)
		} else if p.usesOnlyFirst() {
			slices.SortFunc(items[1:], byText)
		}
		return items
	}
	return p.read(v)
}

// read gives equal quantities, durations and times one spelling.
func (p place) read(v any) any {
	text := fmt.Sprint(v)
	if text == "" && p.is("dataSource.apiGroup") {
		return nil // the core group
	}
	switch p.goType {
	case reflect.TypeFor[resource.Quantity]():
		if q, err := resource.ParseQuantity(text); err == nil {
			return fmt.Sprint(q.ScaledValue(resource.Micro), "e-6")
		}
	case reflect.TypeFor[metav1.Duration]():
		if d, err := time.ParseDuration(text); err == nil {
			return fmt.Sprint(d.Milliseconds(), "ms")
		}
	case reflect.TypeFor[metav1.Time]():
		if t, err := time.Parse(time.RFC3339, text); err == nil {
			return t.In(time.FixedZone("", -2*60*60)).Format(time.RFC3339)
		}
	}
	return v
}

//go:embed testdata/orders.yaml
var ordersYAML []byte

var orderFree = func() []string {
	var groups map[string][]string
	if err := yaml.UnmarshalStrict(ordersYAML, &groups); err != nil {
		panic(err)
	}
	return slices.Concat(slices.Collect(maps.Values(groups))...)
}()

// isOrderFree reports whether the items of list may trade places.
func (p place) isOrderFree(list []any) bool {
	noPair := func(interact func(a, b object) bool) bool {
		for i, a := range list {
			for j, b := range list {
				if i != j && interact(a.(object), b.(object)) {
					return false
				}
			}
		}
		return true
	}
	share := func(name string) func(a, b object) bool {
		return func(a, b object) bool { return strings.EqualFold(fmt.Sprint(a[name]), fmt.Sprint(b[name])) }
	}
	switch {
	case strings.HasPrefix(p.path, ".Widget.spec.selector"):
		return false // its CRD does not say that it is one
	case p.usesOnlyFirst():
		return false
	case p.is("env"):
		return noPair(share("name")) && noPair(refersTo)
	case p.is("tolerations") && !strings.Contains(p.path, ".devices."):
		return noPair(evictAtOtherTimes)
	case p.is("hostAliases"):
		return noPair(shareHostname)
	case p.is("sysctls"), p.is("httpHeaders"), p.is("dnsConfig.options"):
		return noPair(share("name"))
	case p.is("configMap.items"), p.is("secret.items"), p.is("downwardAPI.items"):
		return noPair(share("path"))
	case p.is("LimitRange.spec.limits"):
		return noPair(share("type"))
	}
	return slices.ContainsFunc(orderFree, p.is)
}

// usesOnlyFirst holds for the sets of which kube-proxy, or a CSI driver, gets just the first item.
func (p place) usesOnlyFirst() bool {
	return p.is("endpoints.addresses") || p.is("PersistentVolume.spec.accessModes") || p.is("inlineVolumeSpec.accessModes")
}

// withBindings gives each variable all that its place decides: the earlier ones that it refers to or overrides.
func withBindings(env []any) []any {
	bound := make([]any, len(env))
	for i, variable := range env {
		var earlier []string
		for _, other := range env[:i] {
			if a, b := variable.(object), other.(object); refersTo(a, b) || a["name"] == b["name"] {
				earlier = append(earlier, fmt.Sprint(other))
			}
		}
		slices.Sort(earlier)
		bound[i] = []any{variable, earlier}
	}
	return bound
}

func refersTo(a, b object) bool {
	return strings.Contains(fmt.Sprint(a["value"]), fmt.Sprintf("$(%v)", b["name"]))
}

// evictAtOtherTimes holds for two tolerations of one taint, of which the first decides how long a pod may stay.
func evictAtOtherTimes(a, b object) bool {
	text := func(o object, name string) string { s, _ := o[name].(string); return s }
	evicts := func(o object) bool { return text(o, "effect") == "" || o["effect"] == "NoExecute" }
	anyValue := a["operator"] == "Exists" || b["operator"] == "Exists"
	overlap := text(a, "key") == "" || a["key"] == b["key"] && (anyValue || text(a, "value") == text(b, "value"))
	return evicts(a) && evicts(b) && overlap && a["tolerationSeconds"] != b["tolerationSeconds"]
}

func shareHostname(a, b object) bool {
	x, _ := a["hostnames"].([]any)
	y, _ := b["hostnames"].([]any)
	return slices.ContainsFunc(x, func(name any) bool { return slices.Contains(y, name) })
}
