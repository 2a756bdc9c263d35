package conformance

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/applyconfigurations"

	"github.com/steady/steady/internal/conformance/apiserver"
)

// The field managers.
const (
	us   = "controller"
	them = "other"
)

// style is how a controller writes, and in which Go types it holds objects.
type style struct {
	apply bool
	types string
}

var styles = []style{
	{true, "typed"}, {false, "typed"}, {true, "unstructured"}, {false, "unstructured"}, {true, "configuration"},
	{false, "mixed"}, // desired is typed, and live unstructured
}

// readsJSON reports whether live is unstructured.
func (s style) readsJSON() bool { return s.types == "unstructured" || s.types == "mixed" }

func (s style) verb() string {
	if s.apply {
		return "apply"
	}
	return "update"
}

// controller keeps one object as it wants it, and has the server check each decision.
type controller struct {
	*served
	style
	t testing.TB

	live      object
	previous  object // what it wanted when it last wrote
	untouched bool   // nothing has been written since it was created
	shared    bool   // another manager has written the object
}

// holdLive returns an object as the controller would read it.
func (c *controller) holdLive(o object) any {
	if c.readsJSON() {
		return view(runtime.DeepCopyJSON(o))
	}
	return c.holdTyped(o)
}

func (c *controller) holdTyped(o object) any {
	typed := c.New()
	convert(c.t, o, typed)
	return typed
}

// holdDesired returns an object as the controller would build it.
func (c *controller) holdDesired(o object) any {
	if configuration := applyconfigurations.ForKind(c.GroupVersionKind); configuration != nil && c.types == "configuration" {
		convert(c.t, o, configuration)
		return configuration
	}
	if c.types == "mixed" {
		return c.holdTyped(o)
	}
	return c.holdLive(o)
}

// wire returns what a client sends for a Go value.
func (c *controller) wire(held any) (o object) {
	convert(c.t, held, &o)
	return o
}

func (c *controller) writing(dryRun bool) apiserver.Write {
	return apiserver.Write{Manager: us, Apply: c.apply, DryRun: dryRun}
}

// rehearse returns what creating desired would give. No object of its name may exist.
func (c *controller) rehearse(desired object) (object, error) {
	if err := c.Check(desired); err != nil {
		return nil, err
	}
	body := c.wire(c.holdDesired(desired))
	if _, err := c.Types.ObjectToTyped(view(content(body))); err != nil {
		return nil, err // a repeated key, which has no owner of its own
	}
	if c.apply && hasEmptyProtocol(body) {
		return nil, errors.New("apply takes an empty protocol for another key than its default")
	}
	fresh, err := c.Create(body, c.writing(true))
	if spec, _ := body["spec"].(object); err == nil && c.apply && field(fresh, "spec", "clusterIP") == "None" {
		if families, written := spec["ipFamilies"]; written && (families == nil || len(families.([]any)) == 0) {
			return nil, errors.New("no object shows which families an applied [] gives a headless Service")
		}
	}
	return fresh, err
}

func hasEmptyProtocol(v any) bool {
	switch v := v.(type) {
	case object:
		protocol, written := v["protocol"]
		return written && (protocol == nil || protocol == "") || slices.ContainsFunc(slices.Collect(maps.Values(v)), hasEmptyProtocol)
	case []any:
		return slices.ContainsFunc(v, hasEmptyProtocol)
	}
	return false
}

func (c *controller) create(desired object) {
	var created object
	eventually(c.t, func() (err error) { // admission may still know a predecessor
		if created, err = c.Create(c.wire(c.holdDesired(desired)), c.writing(false)); !apierrors.IsForbidden(err) {
			require.NoError(c.t, err)
		}
		return err
	})
	c.previous, c.untouched, c.shared = desired, true, false
	c.observe(created)
}

// Update tries again after a conflict with nothing but a status that the server has written meanwhile.
func (c *controller) Update(o object, w apiserver.Write) (object, error) {
	stored, err := c.Resource.Update(o, w)
	if !apierrors.IsConflict(err) || view(o).GetResourceVersion() != view(c.live).GetResourceVersion() {
		return stored, err
	}
	current, getErr := c.Get(o)
	require.NoError(c.t, getErr)
	if view(current).GetResourceVersion() == view(o).GetResourceVersion() || c.compare(current, c.live) != identical {
		return nil, err
	}
	again := view(runtime.DeepCopyJSON(o))
	again.SetResourceVersion(view(current).GetResourceVersion())
	return c.Resource.Update(again.Object, w)
}

func (c *controller) delete() {
	require.NoError(c.t, c.Delete(c.live))
	if c.Kind.Kind == "CustomResourceDefinition" {
		eventually(c.t, func() error {
			if _, err := c.Get(c.live); !apierrors.IsNotFound(err) {
				return errors.Join(errors.New("the CRD is still there"), err)
			}
			return nil
		})
	}
}

// observe takes in the result of a write, and waits for the two kinds whose status the server then writes itself.
func (c *controller) observe(stored object) {
	c.live = stored
	settled := map[string]func(object) bool{"CustomResourceDefinition": isEstablished, "APIService": knowsAvailability}[c.Kind.Kind]
	if settled == nil {
		return
	}
	eventually(c.t, func() (err error) {
		if c.live, err = c.Get(stored); err == nil && !settled(c.live) {
			return fmt.Errorf("the status stays %v", c.live["status"])
		}
		return err
	})
}

func isEstablished(crd object) bool {
	return condition(crd, "Established")["status"] == "True" &&
		fmt.Sprint(field(crd, "status", "acceptedNames")) == fmt.Sprint(field(crd, "spec", "names"))
}

func knowsAvailability(service object) bool {
	available := condition(service, "Available")
	if field(service, "spec", "service") == nil {
		return available["reason"] == "Local"
	}
	return strings.HasPrefix(fmt.Sprint(available["message"]), fmt.Sprintf("service/%v ", field(service, "spec", "service", "name")))
}

func condition(o object, name string) object {
	conditions, _ := field(o, "status", "conditions").([]any)
	for _, c := range conditions {
		if c.(object)["type"] == name {
			return c.(object)
		}
	}
	return nil
}

func field(o object, path ...string) any {
	v, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	return v
}

// interfere writes as another manager, and reports whether the server accepted that.
func (c *controller) interfere(o object, w apiserver.Write) bool {
	w.Manager = them
	stored, err := c.Update(o, w)
	if err != nil {
		return false
	}
	c.shared = c.shared || w.Subresource == ""
	c.observe(stored)
	return true
}
