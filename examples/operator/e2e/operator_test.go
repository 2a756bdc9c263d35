package e2e

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/examples/operator/controller"
)

// An operator is one run of the controller, with its own cache and memory.
type operator struct {
	manager ctrl.Manager
	passes  atomic.Int64 // begun
	stop    func()
}

// launch starts an operator, which works once it is elected.
func (c *cluster) launch() *operator {
	c.t.Helper()
	o := &operator{}
	c.launched++
	random := rand.New(rand.NewPCG(c.launched, 0))

	var err error
	o.manager, err = ctrl.NewManager(c.log.tap(server.operator), ctrl.Options{
		Scheme:                        controller.Scheme(),
		LeaderElection:                true,
		LeaderElectionID:              controller.Name,
		LeaderElectionNamespace:       leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
		Metrics:                       metrics.Options{BindAddress: "0"},
		Controller:                    config.Controller{SkipNameValidation: new(true)},
		NewClient: func(config *rest.Config, options client.Options) (client.Client, error) {
			inner, err := client.New(config, options)
			return &shuffler{Client: inner, namespace: c.namespace, passes: &o.passes, random: random}, err
		},
	})
	require.NoError(c.t, err)
	require.NoError(c.t, controller.AddTo(eventTap{o.manager, &c.log}))

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- o.manager.Start(ctx) }()
	o.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(c.t, <-done)
	})
	c.t.Cleanup(o.stop)
	return o
}

// A shuffler gives every list in a new order, and counts passes by the Get with which each begins.
// Those in other namespaces do not count: a new operator makes one for each deleted Proxy whose children are left.
type shuffler struct {
	client.Client
	namespace string
	passes    *atomic.Int64

	mu     sync.Mutex
	random *rand.Rand
}

func (s *shuffler) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	if _, ok := object.(*v1alpha1.Proxy); ok && key.Namespace == s.namespace {
		s.passes.Add(1)
	}
	return s.Client.Get(ctx, key, object, options...)
}

func (s *shuffler) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := s.Client.List(ctx, list, options...); err != nil {
		return err
	}
	items, err := meta.ExtractListWithAlloc(list)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return meta.SetList(list, items)
}

// provoke makes the operator begin at least n passes, by touching a pod that is no backend.
func (c *cluster) provoke(n int) {
	c.t.Helper()
	goal := c.operator.passes.Load() + int64(n)
	c.await("passes", func() bool {
		change(c, "bystander", func(p *corev1.Pod) {
			c.touches++
			metav1.SetMetaDataAnnotation(&p.ObjectMeta, "touched", strconv.Itoa(c.touches))
		})
		return c.operator.passes.Load() >= goal
	})
}

// settle waits until the operator has seen everything and has stopped writing, and returns what it wrote.
func (c *cluster) settle() []write {
	c.t.Helper()
	writes := c.log.take()
	c.await("the operator to stop writing", func() bool {
		if !c.cacheIsCurrent() {
			return false
		}
		c.provoke(8)
		more := c.log.take()
		writes = append(writes, more...)
		return len(more) == 0
	})
	return writes
}

// requireRest requires that nothing is written, not even an event, from the last settle until 50 more passes are over.
func (c *cluster) requireRest() {
	c.t.Helper()
	c.provoke(51)
	require.Empty(c.t, c.log.take())
}

func (c *cluster) cacheIsCurrent() bool {
	c.t.Helper()
	select {
	case <-c.operator.manager.Elected():
	default:
		return false
	}
	for _, list := range []client.ObjectList{
		&v1alpha1.ProxyList{}, &corev1.NodeList{}, &corev1.PodList{},
		&corev1.ConfigMapList{}, &corev1.ServiceList{}, &appsv1.DeploymentList{},
	} {
		if !slices.Equal(versions(c.t, c.client, list), versions(c.t, c.operator.manager.GetCache(), list)) {
			return false
		}
	}
	return true
}

func versions(t *testing.T, from client.Reader, kind client.ObjectList) []string {
	t.Helper()
	list := kind.DeepCopyObject().(client.ObjectList)
	require.NoError(t, from.List(t.Context(), list))
	var found []string
	require.NoError(t, meta.EachListItem(list, func(item runtime.Object) error {
		found = append(found, item.(client.Object).GetResourceVersion())
		return nil
	}))
	slices.Sort(found)
	return found
}
