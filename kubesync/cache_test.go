package kubesync_test

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// testCache is a real cache of one namespace, for which a test can wait, and which it can freeze.
type testCache struct {
	cache.Cache
	namespace string

	mu     sync.Mutex
	kinds  map[schema.GroupVersionKind]bool // that have been read
	frozen map[schema.GroupVersionKind]client.ObjectList
}

func startCache(tb testing.TB, namespace string, stripped bool, configure ...func(*cache.Options)) *testCache {
	tb.Helper()
	options := cache.Options{HTTPClient: server.http, Mapper: server.admin.RESTMapper(), Scheme: server.admin.Scheme()}
	if _, isBenchmark := tb.(*testing.B); !isBenchmark { // a choice of namespaces slows each read
		options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	if stripped {
		options.DefaultTransform = cache.TransformStripManagedFields()
	}
	for _, f := range configure {
		f(&options)
	}
	informers, err := cache.New(server.config, options)
	require.NoError(tb, err)
	go func() { _ = informers.Start(tb.Context()) }()
	require.True(tb, informers.WaitForCacheSync(tb.Context()))
	return &testCache{Cache: informers, namespace: namespace, kinds: map[schema.GroupVersionKind]bool{}}
}

// use notes that a kind is read, and returns its frozen list, if there is one.
func (c *testCache) use(object runtime.Object) client.ObjectList {
	gvk, _ := server.admin.GroupVersionKindFor(object)
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List") + "List"
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kinds[gvk] = true
	return c.frozen[gvk]
}

func (c *testCache) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	frozen := c.use(into)
	if frozen == nil {
		return c.Cache.Get(ctx, key, into, options...)
	}
	for _, object := range items(frozen) {
		if client.ObjectKeyFromObject(object) == key {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(object).Elem())
			return nil
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
}

func (c *testCache) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	frozen := c.use(into)
	if frozen == nil {
		return c.Cache.List(ctx, into, options...)
	}
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(frozen.DeepCopyObject()).Elem())
	return nil
}

// freeze keeps the kinds that have been read as they are now, until the next catchUp.
func (c *testCache) freeze(tb testing.TB) {
	tb.Helper()
	lists := c.catchUp(tb)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frozen = lists
}

// catchUp waits until the cache has what the server has, and returns that.
func (c *testCache) catchUp(tb testing.TB) map[schema.GroupVersionKind]client.ObjectList {
	tb.Helper()
	c.mu.Lock()
	c.frozen = nil
	kinds := maps.Clone(c.kinds)
	c.mu.Unlock()

	lists := map[schema.GroupVersionKind]client.ObjectList{}
	for gvk := range kinds {
		eventually(tb, func() error {
			stored, cached := c.list(tb, server.admin, gvk), c.list(tb, c.Cache, gvk)
			if lists[gvk] = cached; !maps.Equal(versions(stored), versions(cached)) {
				return fmt.Errorf("the cache's %s lags", gvk.Kind)
			}
			return nil
		})
	}
	return lists
}

func (c *testCache) list(tb testing.TB, from client.Reader, gvk schema.GroupVersionKind) client.ObjectList {
	tb.Helper()
	object, err := server.admin.Scheme().New(gvk)
	require.NoError(tb, err)
	list := object.(client.ObjectList)
	var options client.ListOptions
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	if namespaced, _ := apiutil.IsGVKNamespaced(gvk, server.admin.RESTMapper()); namespaced {
		options.Namespace = c.namespace
	}
	require.NoError(tb, from.List(tb.Context(), list, &options))
	return list
}

func items(list client.ObjectList) (objects []client.Object) {
	_ = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(client.Object))
		return nil
	})
	return objects
}

func versions(list client.ObjectList) map[string]string {
	byName := map[string]string{}
	for _, object := range items(list) {
		byName[object.GetName()] = object.GetResourceVersion()
	}
	return byName
}

// cacheOnlyLabelled gives the world a cache with a selector.
func (w *world) cacheOnlyLabelled() {
	w.cache = startCache(w.tb, w.namespace, w.stripped, func(o *cache.Options) { o.DefaultLabelSelector = labels.SelectorFromSet(pairs("cached", "yes")) })
	w.connect(noImpersonation)
}
