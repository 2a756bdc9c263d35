package kubesync_test

import (
	"context"
	"fmt"
	"log"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
)

// shop stands for an object of your own kind.
var shop = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "shop", UID: "1"}}

func ExampleNew() {
	syncer, err := kubesync.New(fake.NewClientBuilder().WithReturnManagedFields().Build(), kubesync.Options{
		Manager: "shop",
		Prune:   []client.Object{&appsv1.Deployment{}, &corev1.Service{}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, desired := range [][]any{{service("web"), service("admin")}, {service("web")}} {
		result, err := syncer.Sync(context.Background(), shop, desired...)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Plan.Summary())
	}
	// Output:
	// 2 Apply
	// 1 Delete; deletes Service shop/admin
}

func ExampleSyncer_Sync() {
	syncer, err := kubesync.New(fake.NewClientBuilder().WithReturnManagedFields().Build(), kubesync.Options{Manager: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	for pass, image := range []string{"web:1", "web:1", "web:2"} {
		result, err := syncer.Sync(context.Background(), shop,
			children.With(deployment("web", image), normalize.Initial("spec.replicas")),
			service("web"),
		)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("pass %d, %s:\n%v\n", pass+1, result.Health.State, result.Plan)
	}
	// Output:
	// pass 1, Progressing:
	// Apply Service shop/web: it does not exist
	// Apply Deployment shop/web: it does not exist
	// pass 2, Progressing:
	// no changes
	// pass 3, Progressing:
	// Apply Deployment shop/web: it differs from desired
	//     spec.template.spec.containers[name=app].image: "web:1" → "web:2"
	//     this restarts pods
}
