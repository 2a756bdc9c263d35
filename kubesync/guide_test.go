package kubesync_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
	"github.com/steady/steady/rollout"
	"github.com/steady/steady/selector"
)

// This file has the code of docs/dependencies.md.

// newShop returns a fake cluster, and a function that syncs the children of an owner in it and prints the plan.
func newShop(options kubesync.Options) (client.Client, func(desired ...any) kubesync.Result) {
	owner := shop.DeepCopy()
	c := fake.NewClientBuilder().WithReturnManagedFields().WithObjects(owner).Build()
	options.Manager = "shop"
	syncer := must(kubesync.New(c, options))
	return c, func(desired ...any) kubesync.Result {
		result := must(syncer.Sync(context.Background(), owner, desired...))
		for _, step := range result.Plan.Steps {
			if step.Action != children.Keep {
				fmt.Printf("%s %v: %s\n", step.Action, step.Ref(), step.Why)
			}
		}
		return result
	}
}

func must[T any](x T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return x
}

func Example_tiers() {
	_, sync := newShop(kubesync.Options{})
	db, api, web := deployment("db", "db:1"), deployment("api", "api:1"), deployment("web", "web:1")
	sync(db, children.After(api, db), children.After(web, api), service("web"))
	// Output:
	// Apply Service shop/web: it does not exist
	// Apply Deployment shop/db: it does not exist
	// Wait Deployment shop/api: it waits for Deployment shop/db, which is Progressing: its controller has not seen the latest spec
	// Wait Deployment shop/web: it waits for Deployment shop/api, which does not exist yet
}

func Example_restartOnChange() {
	_, sync := newShop(kubesync.Options{})
	for _, servers := range []string{"server a; server b;", "server b; server a;", "server a; server c;"} {
		file := configMap("nginx", "nginx.conf", "http { upstream app { "+servers+" } }")
		proxy := deploymentWith("proxy", "nginx:1", "nginx") // it mounts the file
		sync(children.With(file, normalize.Text(`data["nginx.conf"]`, config.Nginx)), children.RestartOnChange(proxy))
	}
	// Output:
	// Apply ConfigMap shop/nginx: it does not exist
	// Apply Deployment shop/proxy: it does not exist
	// Apply ConfigMap shop/nginx: it differs from desired
	// Apply Deployment shop/proxy: its input ConfigMap shop/nginx has changed
}

func credentials(host string) children.Child {
	name := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "login"}}
	return kubesync.From(name, func(live *corev1.Secret) (*corev1.Secret, error) {
		password := rand.Text()
		if live != nil {
			password = string(live.Data["password"])
		}
		url := "postgres://app:" + password + "@" + host
		return &corev1.Secret{StringData: map[string]string{"password": password, "url": url}}, nil
	})
}

func ExampleFrom() {
	_, sync := newShop(kubesync.Options{})
	var passwords []string
	for _, host := range []string{"db-a", "db-b"} {
		login := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "login"}}
		if sync(credentials(host)).Get(login) {
			passwords = append(passwords, string(login.Data["password"]))
		}
	}
	fmt.Println("the password has stayed:", passwords[0] == passwords[1])
	// Output:
	// Apply Secret shop/login: it does not exist
	// Apply Secret shop/login: it differs from desired
	// the password has stayed: true
}

func Example_retain() {
	_, sync := newShop(kubesync.Options{Prune: []client.Object{&corev1.Secret{}, &corev1.PersistentVolumeClaim{}}})
	pvc := claim("data", "standard", "1Gi")
	sync(children.Retain(pvc), children.Retain(credentials("db")))
	fmt.Println(sync().Plan)
	// Output:
	// Apply PersistentVolumeClaim shop/data: it does not exist
	// Apply Secret shop/login: it does not exist
	// no changes
}

func Example_clusterScoped() {
	options := kubesync.Options{
		Manager:   "shop",
		Finalizer: "example.com/cleanup",
		Prune:     []client.Object{&rbacv1.ClusterRole{}},
	}
	_, sync := newShop(options)
	owner := shop
	name := selector.Name(253, "reader", owner.Namespace, owner.Name)
	sync(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}})
	// Output: Apply ClusterRole reader-shop-shop: it does not exist
}

// paced returns a Deployment for each zone, paused unless it has the image or its turn has come.
func paced(ctx context.Context, reader client.Reader, zones []string, image string) ([]any, error) {
	state := rollout.State{Revision: image}
	for _, zone := range zones {
		target, live := rollout.Target{Name: zone}, &appsv1.Deployment{}
		if err := reader.Get(ctx, client.ObjectKey{Namespace: "shop", Name: zone}, live); err == nil {
			verdict, _ := health.Of(live)
			target.Assigned = live.Spec.Template.Spec.Containers[0].Image
			target.Applied, target.Ready, target.Failed = target.Assigned, verdict.State == health.Ready, verdict.State == health.Failed
		} else if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		state.Targets = append(state.Targets, target)
	}
	plan, err := rollout.Decide(rollout.Strategy{}, state, time.Now())
	var desired []any
	for _, target := range state.Targets {
		var web any = deployment(target.Name, image)
		if target.Assigned != image && !slices.Contains(plan.Update, target.Name) {
			web = children.Pause(web)
		}
		desired = append(desired, web)
	}
	return desired, err
}

func Example_pacing() {
	c, sync := newShop(kubesync.Options{})
	sync(must(paced(context.Background(), c, []string{"east", "west"}, "web:1"))...)
	// Output:
	// Apply Deployment shop/east: it does not exist
	// Wait Deployment shop/west: it is paused, and does not exist
}

func ExampleSyncer_Preview() {
	ctx, owner := context.Background(), shop
	syncer := must(kubesync.New(fake.NewClientBuilder().WithReturnManagedFields().Build(), kubesync.Options{Manager: "shop"}))
	release := func(version string) []any {
		db := deployment("db", "db:"+version)
		return []any{db, children.After(deployment("web", "web:"+version), db)}
	}
	must(syncer.Sync(ctx, owner, deployment("db", "db:1"), deployment("web", "web:1")))

	result, err := syncer.Preview(ctx, owner, release("2")...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Plan.Summary())
	// Output: 1 Apply, 1 Wait; restarts Deployment shop/db; later restarts Deployment shop/web
}
