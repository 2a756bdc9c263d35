package children_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/normalize"
)

func TestTheStepForOneChild(t *testing.T) {
	var (
		byUpdate = policy(func(p *children.Policy) { p.Apply = false })
		adopting = policy(func(p *children.Policy) { p.Adopt = true })
		guessing = policy(func(p *children.Policy) { p.Guess = true })
		renamed  = policy(func(p *children.Policy) { p.Formerly = []string{"manager"} })
		moved    = policy(func(p *children.Policy) { p.Formerly = []string{"shop"} })
		reckless = policy(func(p *children.Policy) {
			p.Adopt, p.Replace = true, []string{"Job.batch", "Deployment.apps", "StatefulSet.apps", "PersistentVolumeClaim"}
		})

		one, two = configMap("c", "1"), configMap("c", "2")
		data     = `{"f:data": {"f:a": {}}}`
		former   = entry("manager", "Update", "v1", data)
		labelled = with(one, "metadata.labels", `{"old": "yes"}`)
		web      = deployment("web", "web:1")
		claim    = object("v1 PersistentVolumeClaim", "data", `"spec": {"storageClassName": "a", "resources": {"requests": {"storage": "1Gi"}}}`)
		set      = with(web, "kind", `"StatefulSet"`)
	)
	stripped := func(o tree) tree { return with(stored(o), "metadata.managedFields", "null") }
	free := func(o tree) tree { return with(stored(o), "metadata.ownerReferences", "null") }
	theirs := func(o tree) tree {
		return with(stored(o), "metadata.ownerReferences", `[{"kind": "Shop", "name": "shop", "uid": "earlier", "controller": true}]`)
	}
	leaving := func(o tree) tree { return with(o, "metadata.deletionTimestamp", `"2026-01-01T00:00:00Z"`) }

	for name, c := range map[string]struct {
		policy        children.Policy
		desired, live tree
		action        children.Action
		why           string
	}{
		"new, by apply":       {byApply, one, nil, children.Apply, "does not exist"},
		"new, by update":      {byUpdate, one, nil, children.Create, "does not exist"},
		"a Job with a TTL":    {byApply, with(job("app:1"), "spec.ttlSecondsAfterFinished", "0"), nil, children.Refuse, "add Jobs to Prune"},
		"unchanged":           {byApply, one, stored(one), children.Keep, ""},
		"changed, by apply":   {byApply, two, stored(one), children.Apply, "differs"},
		"changed, by update":  {byUpdate, two, stored(one), children.Update, "differs"},
		"being deleted":       {byApply, one, leaving(stored(one)), children.Wait, "being deleted"},
		"another's, leaving":  {byApply, one, leaving(theirs(one)), children.Wait, "being deleted"},
		"another's":           {reckless, two, theirs(one), children.Refuse, "another controller: Shop shop, with the UID earlier"},
		"another's, and Job":  {reckless, job("app:2"), theirs(job("app:1")), children.Refuse, "another controller"},
		"nobody's":            {byApply, one, free(one), children.Refuse, "Adopt"},
		"nobody's, adopted":   {adopting, one, free(one), children.Apply, "adopted"},
		"stripped":            {byApply, one, stripped(labelled), children.Reread, "managedFields"},
		"stripped, no matter": {byApply, two, stripped(one), children.Apply, ""},
		"stripped, guessing":  {guessing, one, stripped(labelled), children.Keep, ""},

		"a former manager":              {renamed, one, stored(one, former), children.Patch, "former manager"},
		"a former manager, but once":    {renamed, one, stored(one, former, entry("shop", "Apply", "v1", data)), children.Keep, ""},
		"a former manager of another's": {renamed, one, with(theirs(one), "metadata.managedFields", "["+former+"]"), children.Refuse, ""},
		"a former manager, stripped":    {renamed, two, stripped(one), children.Reread, "managedFields"},
		"from update to apply":          {moved, one, stored(one, entry("shop", "Update", "v1", data)), children.Patch, ""},
		"an entry of another version":   {byApply, one, stored(one, entry("shop", "Apply", "v2", data)), children.Apply, "the last apply used"},
		"a change that apply cannot do": {byApply, with(web, "spec.strategy.type", `"Recreate"`), stored(with(web, "spec.strategy", `{"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}}`)), children.Update, "apply cannot"},
		"immutable":                     {byApply, job("app:2"), stored(job("app:1")), children.Refuse, "Job.batch is not among the kinds to Replace"},
		"immutable, replaced":           {reckless, job("app:2"), stored(job("app:1")), children.Delete, "replaced"},
		"immutable, stripped":           {reckless, job("app:2"), stripped(job("app:1")), children.Reread, ""},
		"immutable, orphaning":          {reckless, with(set, "spec.podManagementPolicy", `"Parallel"`), stored(set), children.Delete, "replaced"},
		"a selector that misses":        {reckless, with(web, "spec.selector.matchLabels.app", `"wbe"`), stored(web), children.Refuse, "the server refuses"},
		"a claim of another class":      {reckless, with(claim, "spec.storageClassName", `"b"`), stored(claim), children.Refuse, "would lose"},
		"a claim that grows too early":  {reckless, with(claim, "spec.resources.requests.storage", `"2Gi"`), stored(claim), children.Wait, "once it is bound"},
	} {
		t.Run(name, func(t *testing.T) {
			step := decideOne(t, c.policy, c.desired, c.live)
			require.Equal(t, c.action, step.Action, "%v", step)
			assert.Contains(t, step.Why, c.why)
			sends := slices.Contains([]children.Action{children.Create, children.Update, children.Apply, children.Patch}, c.action)
			assert.Equal(t, sends, step.Body != nil)
			assert.Equal(t, c.action == children.Delete && step.Kind == "StatefulSet", step.Orphan)
			if c.live != nil {
				assert.Equal(t, []string{"live", "7"}, []string{step.UID, step.ResourceVersion})
			}
		})
	}
}

func TestEveryWriteNamesTheVersionThatItIsFor(t *testing.T) {
	copied := with(stored(configMap("c", "1")), "status", `{"phase": "Old"}`)
	assert.Equal(t, with(configMap("c", "1"), "metadata.resourceVersion", `"1"`), decode(string(decideOne(t, byApply, copied, nil).Body)))
	byUpdate := policy(func(p *children.Policy) { p.Apply = false })
	assert.Equal(t, configMap("c", "1"), decode(string(decideOne(t, byUpdate, copied, nil).Body)))

	for _, p := range []children.Policy{byApply, byUpdate} {
		body := decode(string(decideOne(t, p, configMap("c", "2"), stored(configMap("c", "1"))).Body))
		assert.Equal(t, with(stored(configMap("c", "2")), "metadata.managedFields", "null"), with(body, "metadata.managedFields", "null"))
	}
}

func TestAReceiptCoversWhatTheServerMade(t *testing.T) {
	desired, live := deployment("web", "web:1"), stored(deployment("web", "mirror/web:1"))
	rule := normalize.Ignore("metadata.labels")
	receipt, err := diff.NewReceipt(desired, live, rule)
	require.NoError(t, err)
	p := policy(func(p *children.Policy) { p.Receipts = map[string]diff.Receipt{"live": receipt} })

	plan := decide(t, p, []any{children.With(desired, rule)}, []any{with(live, "metadata.labels.a", `"b"`)})
	assert.Equal(t, "no changes", plan.String())
	assert.False(t, plan.Steps[0].Report.Restarts())
	assert.Equal(t, children.Apply, decideOne(t, p, deployment("web", "web:2"), live, rule).Action)
	assert.Equal(t, children.Apply, decideOne(t, p, desired, stored(deployment("web", "rival:1")), rule).Action)
}

func TestAChildsRulesAreItsOwn(t *testing.T) {
	desired := []any{children.With(children.With(configMap("a", "new"), normalize.Ignore("data")), normalize.Ignore("x")), configMap("b", "new")}
	live := []any{stored(configMap("a", "old")), stored(configMap("b", "old"))}
	assert.Equal(t, []string{"Keep ConfigMap a", "Apply ConfigMap b"}, actions(decide(t, byApply, desired, live)))
	assert.Equal(t, "no changes", decide(t, byApply, desired, live, normalize.Ignore("data.a")).String())
}

func TestTheOrderOfAPlan(t *testing.T) {
	kinds := []string{
		"apiextensions.k8s.io/v1 CustomResourceDefinition", "v1 Namespace", "rbac.authorization.k8s.io/v1 Role", "v1 ServiceAccount",
		"rbac.authorization.k8s.io/v1 ClusterRoleBinding", "v1 ConfigMap", "v1 Secret", "v1 Service", "apps/v1 Deployment", "batch/v1 Job",
		"example.com/v1 Deployment", "networking.k8s.io/v1 Ingress", "admissionregistration.k8s.io/v1 MutatingWebhookConfiguration",
	}
	p := policy(func(p *children.Policy) {
		p.Prune = []string{"Namespace", "Service", "Deployment.apps", "Ingress.networking.k8s.io"}
	})
	var desired, live []any
	for _, kind := range kinds {
		desired, live = append(desired, object(kind, "new")), append(live, stored(object(kind, "old")))
	}
	want := append(slices.Clone(kinds), "networking.k8s.io/v1 Ingress", "apps/v1 Deployment", "v1 Service", "v1 Namespace")

	random := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		for _, list := range [][]any{desired, live} {
			random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		}
		var got []string
		for _, step := range decide(t, p, desired, live).Steps {
			got = append(got, step.APIVersion+" "+step.Kind)
		}
		require.Equal(t, want, got)
	}
}

type widget struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Metadata   any    `json:"metadata"`
	Size       int    `json:"size"`
}

func TestIdentity(t *testing.T) {
	p := policy(func(p *children.Policy) {
		p.Prune = []string{"ConfigMap", "Widget.example.com", "ClusterRole.rbac.authorization.k8s.io"}
	})
	role, gear := object("rbac.authorization.k8s.io/v1 ClusterRole", "reader"), object("example.com/v1 Widget", "gear")
	desired := []any{role, configMap("c", "1"), &widget{"example.com/v1", "Widget", gear["metadata"], 1}}
	live := []any{
		with(stored(role), "metadata.namespace", "null"),
		stored(configMap("c", "1")), stored(configMap("c", "read twice")), with(stored(configMap("c", "1")), "metadata.namespace", `"other"`),
		&widget{Metadata: stored(gear)["metadata"], Size: 2},
	}
	plan := decide(t, p, desired, live)
	assert.Equal(t, []string{"Keep ClusterRole reader", "Keep ConfigMap c", "Apply Widget gear", "Delete ConfigMap c"}, actions(plan))
	assert.Equal(t, "other", plan.Steps[3].Namespace)
}

func TestBadInputIsAnErrorThatNamesThePlace(t *testing.T) {
	c := configMap("c", "1")
	hpa := object("autoscaling/v1 HorizontalPodAutoscaler", "web")
	for want, in := range map[string]struct {
		policy        children.Policy
		desired, live []any
	}{
		"Policy.Manager is empty":                                 {policy: children.Policy{Owner: "parent"}},
		`Policy.Prune[1]: "Job" is no kind`:                       {policy: policy(func(p *children.Policy) { p.Prune = []string{"Service", "Job"} })},
		`Policy.Prune[0]: "Job.apps" is no kind`:                  {policy: policy(func(p *children.Policy) { p.Prune = []string{"Job.apps"} })},
		`Policy.Replace[0]: "Widget.example.com/v1" is no kind`:   {policy: policy(func(p *children.Policy) { p.Replace = []string{"Widget.example.com/v1"} })},
		"Policy.Owner is empty":                                   {policy: children.Policy{Manager: "shop"}},
		"desired[1]: it is null, not an object":                   {byApply, []any{c, nil}, nil},
		"live[0]: it is null, not an object":                      {byApply, nil, []any{(*widget)(nil)}},
		"desired[0]: it has no metadata.name":                     {byApply, []any{configMap("", "1")}, nil},
		"live[0]: a children_test.widget has no apiVersion":       {byApply, nil, []any{widget{}}},
		"desired[0]: ConfigMap shop/c has no controller":          {byApply, []any{with(c, "metadata.ownerReferences", "null")}, nil},
		"desired[0] and desired[1] are both HorizontalPodAutosca": {byApply, []any{hpa, with(hpa, "apiVersion", `"autoscaling/v2"`)}, nil},
	} {
		plan, err := children.Decide(in.policy, in.desired, in.live)
		assert.ErrorContains(t, err, "children: "+want)
		assert.Empty(t, plan.Steps)
	}
}

func TestAChildThatCannotBeJudgedIsRefusedAlone(t *testing.T) {
	c := configMap("c", "1")
	unwritable := with(c, "data", "{}")
	unwritable["data"] = tree{"a": make(chan int)}
	p := policy(func(p *children.Policy) { p.Prune = []string{"Service"} })
	for why, in := range map[string]struct {
		desired any
		live    []any
	}{
		"normalize: rule Ignore":  {children.With(c, normalize.Ignore("[")), nil},
		"normalize: at data.a":    {unwritable, nil},
		"diff: desired at data.a": {unwritable, []any{stored(c)}},
		`write data["admin.password"]`: {
			children.With(with(c, "data", `{"admin.password": "x"}`), normalize.Initial("data.admin.password")), nil,
		},
		`write metadata.annotations["example.com/id"]`: {
			children.With(with(c, "metadata.annotations", `{"example.com/id": "1"}`), normalize.Ignore("metadata.annotations.example.com/*")), nil,
		},
	} {
		plan, err := children.Decide(p, []any{in.desired, configMap("good", "1")}, append(in.live, stored(object("v1 Service", "old"))))
		require.NoError(t, err)
		require.Equal(t, []string{"Refuse ConfigMap c", "Apply ConfigMap good", "Wait Service old"}, actions(plan), why)
		assert.Contains(t, plan.Steps[0].Why, why)
	}
}
