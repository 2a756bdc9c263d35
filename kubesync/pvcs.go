package kubesync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

var statefulSetKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}

// growPVCs gives a StatefulSet's PVCs the size of its successor's templates, which only new
// PVCs would get. It grows none unless the server accepts a dry run of all.
func (p *pass) growPVCs(ctx context.Context, live client.Object, successor []byte) error {
	var old, next appsv1.StatefulSet
	if convert(live, &old) != nil || json.Unmarshal(successor, &next) != nil {
		return errors.New("its volumeClaimTemplates cannot be read") // the decoder's words may quote a secret
	}
	sizes := grownTemplates(&old, &next)
	if len(sizes) == 0 {
		return nil
	}
	// Unstructured, so that not even a client with a cache starts to watch all PVCs.
	pvcs := p.kind(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")).unstructuredList()
	if err := p.reader.List(ctx, pvcs, client.InNamespace(live.GetNamespace())); err != nil {
		return failed("listing its PVCs", err, nil)
	}
	var steps []children.Step
	for _, pvc := range pvcs.Items {
		prefix, ordinal := cutOrdinal(pvc.GetName())
		if size, ok := sizes[prefix]; ok && isOwnPVC(&old, &pvc, ordinal) && pvc.GetDeletionTimestamp() == nil && isSmaller(&pvc, size) {
			steps = append(steps, growth(&pvc, size))
		}
	}
	for _, step := range steps {
		if _, err := p.try(ctx, step); err != nil {
			return fmt.Errorf("%v cannot grow: %w", step.Ref(), err)
		}
	}
	for _, step := range steps {
		if _, err := p.send(ctx, step); err != nil {
			return fmt.Errorf("%v did not grow: %w", step.Ref(), err)
		}
		p.wrote(ctx, step)
	}
	return nil
}

// isOwnPVC tells a PVC that a StatefulSet uses, or made before it was scaled down, from one that only has such a name.
func isOwnPVC(set *appsv1.StatefulSet, pvc client.Object, ordinal int) bool {
	const maxScaleDown = 1000 // a copy has the labels too, and often a date in its name
	first := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	end := first + int(ptr.Deref(set.Spec.Replicas, 1))
	if first <= ordinal && ordinal < end {
		return true
	}
	given := ptr.Deref(set.Spec.Selector, metav1.LabelSelector{}).MatchLabels // the controller puts these on each PVC that it makes
	return ordinal < end+maxScaleDown && len(given) > 0 && labels.SelectorFromSet(given).Matches(labels.Set(pvc.GetLabels()))
}

// grownTemplates returns the new size of each template that has grown, by "<template>-<set>".
func grownTemplates(old, next *appsv1.StatefulSet) map[string]resource.Quantity {
	sizes := map[string]resource.Quantity{}
	for _, to := range next.Spec.VolumeClaimTemplates {
		for _, from := range old.Spec.VolumeClaimTemplates {
			if size := to.Spec.Resources.Requests.Storage(); from.Name == to.Name && size.Cmp(*from.Spec.Resources.Requests.Storage()) > 0 {
				sizes[to.Name+"-"+old.Name] = *size
			}
		}
	}
	return sizes
}

// cutOrdinal returns "data-db" and 0 for "data-db-0", and "" for a name that does not end in an ordinal.
func cutOrdinal(name string) (prefix string, ordinal int) {
	i := strings.LastIndexByte(name, '-')
	ordinal, err := strconv.Atoi(name[i+1:])
	if i < 0 || err != nil || strconv.Itoa(ordinal) != name[i+1:] {
		return "", 0
	}
	return name[:i], ordinal
}

func isSmaller(pvc *unstructured.Unstructured, size resource.Quantity) bool {
	text, _, _ := unstructured.NestedString(pvc.Object, "spec", "resources", "requests", "storage")
	request, err := resource.ParseQuantity(text)
	return err == nil && request.Cmp(size) < 0
}

func growth(pvc *unstructured.Unstructured, size resource.Quantity) children.Step {
	const patch = `[{"op": "replace", "path": "/metadata/resourceVersion", "value": %q},
		{"op": "replace", "path": "/spec/resources/requests/storage", "value": %q}]`
	return children.Step{
		Action: children.Patch, APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: pvc.GetNamespace(), Name: pvc.GetName(),
		UID: string(pvc.GetUID()), ResourceVersion: pvc.GetResourceVersion(),
		Body: fmt.Appendf(nil, patch, pvc.GetResourceVersion(), size.String()),
		Why:  fmt.Sprintf("its StatefulSet's volumeClaimTemplate has grown to %s", size.String()),
	}
}
