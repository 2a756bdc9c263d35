package kubesync_test

import (
	"net/http"
	"path"
	"regexp"
	"slices"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// judge checks the server's objects after each request of a simulation. It never asks the Syncer what is right.
type judge struct {
	seen      snapshot
	job       types.UID
	webPods   corev1.PodSpec  // what the Deployment's pods run, since no controller makes them
	untouched []client.Object // must never change
}

type snapshot struct {
	web, db corev1.PodTemplateSpec
	loaded  []string // the upstreams that were stored when web's template last changed
	token   []byte
}

var serverLine = regexp.MustCompile(`server \w+`)

func upstreamsIn(file *corev1.ConfigMap) []string {
	return slices.Sorted(slices.Values(serverLine.FindAllString(file.Data["nginx.conf"], -1)))
}

// observe takes a snapshot, and returns the one before.
func (s *simulation) observe() (before snapshot) {
	before = s.seen
	s.seen.web, s.seen.db = stored(s.world, deployment("web", "")).Spec.Template, stored(s.world, statefulSetWith("")).Spec.Template
	s.seen.token = stored(s.world, secret("token", "")).Data["password"]
	if !assert.ObjectsAreEqual(before.web, s.seen.web) {
		s.seen.loaded = upstreamsIn(stored(s.world, configMap("nginx")))
	}
	return before
}

// watch sends a request, and judges what it has done.
func (s *simulation) watch(r *http.Request, next http.RoundTripper) (*http.Response, error) {
	if r.Method == http.MethodGet {
		return next.RoundTrip(r)
	}
	resource, name := path.Base(path.Dir(r.URL.Path)), path.Base(r.URL.Path)
	mayDelete := r.Method == http.MethodDelete && s.mayDelete(resource, name)
	response, err := next.RoundTrip(r)
	if r.Method == http.MethodDelete && err == nil && response.StatusCode < http.StatusMultipleChoices {
		assert.True(s.tb, mayDelete, "%s was deleted in release %d", r.URL.Path, s.release.n)
	}

	if migrate, err := find(s.world, job("migrate", "")); err == nil && migrate.UID != s.job {
		s.job = migrate.UID
		assert.Equal(s.tb, s.release.jobImage(), migrate.Spec.Template.Spec.Containers[0].Image, "an earlier Job runs again")
	}
	t, before := s.tb, s.observe()
	assert.Equal(t, s.password, stored(s.world, secret("login", "")).Data["password"])
	assert.Equal(t, before.token, s.seen.token)
	if !assert.ObjectsAreEqual(before.db, s.seen.db) {
		assert.NotEqual(t, mounts(before.db.Spec), mounts(s.seen.db.Spec), "db restarts for nothing")
		assert.True(t, s.exists(configMap(s.given.name("tuning-"))), "db restarts before its file is there")
	}
	if !assert.ObjectsAreEqual(before.web, s.seen.web) {
		hasCause := !slices.Equal(mounts(before.web.Spec), mounts(s.seen.web.Spec)) || !slices.Equal(before.loaded, s.seen.loaded)
		assert.True(t, hasCause, "web restarts for nothing")
		assert.False(t, s.given.isPaused, "web restarts while it is paused")
		assert.True(t, s.exists(configMap(s.given.name("settings-"))), "web restarts before its file is there")
	}
	return response, err
}

func mounts(spec corev1.PodSpec) (names []string) {
	for _, v := range spec.Volumes {
		if v.ConfigMap != nil {
			names = append(names, v.ConfigMap.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (s *simulation) mayDelete(resource, name string) bool {
	r := s.release
	switch resource {
	case "services":
		return name != "copied" && name != r.name("web-")
	case "configmaps":
		used := slices.Concat([]string{"settings", "nginx", r.name("settings-"), r.name("tuning-")}, mounts(s.seen.web.Spec), mounts(s.seen.db.Spec), mounts(s.webPods))
		for _, p := range s.pods() {
			if p.DeletionTimestamp == nil {
				used = append(used, mounts(p.Spec)...)
			}
		}
		return !slices.Contains(used, name)
	case "jobs": // so a finished one never runs again
		live, err := find(s.world, job(name, ""))
		return err == nil && live.Spec.Template.Spec.Containers[0].Image != r.jobImage()
	}
	return false
}
