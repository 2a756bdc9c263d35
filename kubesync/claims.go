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
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

var statefulSetKind = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}

// growClaims gives a StatefulSet's claims the size of its successor's templates, which only new
// claims would get. It grows none unless the server accepts a dry run of all.
func (p *pass) growClaims(ctx context.Context, live client.Object, successor []byte) error {
	sizes, err := grownTemplates(live, successor)
	if err != nil || len(sizes) == 0 {
		return err
	}
	// Unstructured, so that not even a client with a cache starts to watch all claims.
	claims := &unstructured.UnstructuredList{}
	claims.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaimList"))
	if err := p.reader.List(ctx, claims, client.InNamespace(live.GetNamespace())); err != nil {
		return failed("listing its claims", err)
	}
	var steps []children.Step
	for _, claim := range claims.Items {
		if size, ok := sizes[withoutOrdinal(claim.GetName())]; ok && claim.GetDeletionTimestamp() == nil && isSmaller(&claim, size) {
			steps = append(steps, growth(&claim, size))
		}
	}
	for _, step := range steps {
		if _, err := p.send(ctx, step, metav1.DryRunAll); err != nil {
			return fmt.Errorf("%v cannot grow: %w", keyOf(step), err)
		}
	}
	for _, step := range steps {
		if _, err := p.send(ctx, step); err != nil {
			return fmt.Errorf("%v did not grow: %w", keyOf(step), err)
		}
		p.wrote(ctx, step)
	}
	return nil
}

// grownTemplates returns the new size of each template that has grown, by "<template>-<set>".
func grownTemplates(live client.Object, successor []byte) (map[string]resource.Quantity, error) {
	var old, next appsv1.StatefulSet
	current, err := json.Marshal(live)
	if errors.Join(err, json.Unmarshal(current, &old), json.Unmarshal(successor, &next)) != nil {
		return nil, errors.New("its claim templates cannot be read") // the decoder's words may quote a secret
	}
	sizes := map[string]resource.Quantity{}
	for _, to := range next.Spec.VolumeClaimTemplates {
		for _, from := range old.Spec.VolumeClaimTemplates {
			if size := to.Spec.Resources.Requests.Storage(); from.Name == to.Name && size.Cmp(*from.Spec.Resources.Requests.Storage()) > 0 {
				sizes[to.Name+"-"+live.GetName()] = *size
			}
		}
	}
	return sizes, nil
}

// withoutOrdinal returns "data-db" for "data-db-0", and "" for a name that does not end in an ordinal.
func withoutOrdinal(name string) string {
	i := strings.LastIndexByte(name, '-')
	if n, err := strconv.Atoi(name[i+1:]); i < 0 || err != nil || strconv.Itoa(n) != name[i+1:] {
		return ""
	}
	return name[:i]
}

func isSmaller(claim *unstructured.Unstructured, size resource.Quantity) bool {
	text, _, _ := unstructured.NestedString(claim.Object, "spec", "resources", "requests", "storage")
	request, err := resource.ParseQuantity(text)
	return err == nil && request.Cmp(size) < 0
}

func growth(claim *unstructured.Unstructured, size resource.Quantity) children.Step {
	const patch = `[{"op": "replace", "path": "/metadata/resourceVersion", "value": %q},
		{"op": "replace", "path": "/spec/resources/requests/storage", "value": %q}]`
	return children.Step{
		Action: children.Patch, APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.GetNamespace(), Name: claim.GetName(),
		UID: string(claim.GetUID()), ResourceVersion: claim.GetResourceVersion(),
		Body: fmt.Appendf(nil, patch, claim.GetResourceVersion(), size.String()),
		Why:  fmt.Sprintf("its StatefulSet's claim template has grown to %s", size.String()),
	}
}
