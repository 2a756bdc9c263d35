package kube

import (
	"slices"
	"strings"

	"github.com/steady/steady/internal/imageref"
	"github.com/steady/steady/internal/value"
)

// podSpec curates pod specs, wherever they stand.
func podSpec(t *Table) {
	t.at("core/v1.PodSpec").
		defaults(`{"restartPolicy": "Always", "terminationGracePeriodSeconds": 30, "dnsPolicy": "ClusterFirst",
			"schedulerName": "default-scheduler", "securityContext": {}}`).
		ordered("containers", "initContainers", "ephemeralContainers").
		unordered("readinessGates").
		unorderedUnless("tolerations", tolerationsCompete).
		unorderedUnless("hostAliases", hostnamesRepeat).
		defaultIf("serviceAccount", sibling("serviceAccountName")). // so that whoever wrote one owns the other
		defaultIf("serviceAccountName", sibling("serviceAccount")).
		rewrite(foldServiceAccount)
	t.at("core/v1.HostAlias").ordered("hostnames")
	t.at("core/v1.PodDNSConfig").ordered("nameservers", "searches").unorderedUnless("options", repeats("name"))
	t.at("core/v1.PodSecurityContext").unordered("supplementalGroups").unorderedUnless("sysctls", repeats("name"))
	t.at("core/v1.PodStatus").ordered("podIPs", "hostIPs")

	for _, name := range []string{"core/v1.Container", "core/v1.EphemeralContainer"} {
		t.at(name).
			defaults(`{"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}`).
			defaultIf("imagePullPolicy", pullPolicy("image")).
			ordered("command", "args", "envFrom", "restartPolicyRules").
			unordered("resizePolicy").
			unorderedUnless("env", envDependsOnOrder)
	}
	t.at("core/v1.ObjectFieldSelector").defaults(`{"apiVersion": "v1"}`)
	t.at("core/v1.Capabilities").unordered("add", "drop")

	t.at("core/v1.Probe").
		defaults(`{"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}`)
	t.at("core/v1.ExecAction").ordered("command")
	t.at("core/v1.HTTPGetAction").defaults(`{"path": "/", "scheme": "HTTP"}`).unorderedUnless("httpHeaders", headersRepeat)

	const required, preferred = "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution"
	t.at("core/v1.NodeAffinity").unordered(preferred)
	t.at("core/v1.PodAffinity").unordered(required, preferred)
	t.at("core/v1.PodAntiAffinity").unordered(required, preferred)
	t.at("core/v1.PodAffinityTerm").unordered("namespaces", "matchLabelKeys", "mismatchLabelKeys")
	t.at("core/v1.NodeSelector").unordered("nodeSelectorTerms")
	t.at("core/v1.NodeSelectorTerm").unordered("matchExpressions", "matchFields")
	t.at("core/v1.NodeSelectorRequirement").unordered("values")
	t.at("core/v1.TopologySpreadConstraint").unordered("matchLabelKeys")
}

// foldServiceAccount replaces the deprecated alias, which counts only where the name is absent.
func foldServiceAccount(m value.Members) value.Members {
	alias := m.Get("serviceAccount")
	if alias.Kind() != value.String {
		return m
	}
	if m = m.Delete("serviceAccount"); m.Get("serviceAccountName").IsZero() {
		return m.Set("serviceAccountName", alias)
	}
	return m
}

// pullPolicy is Always for an image that is tagged latest, or has neither tag nor digest. Some invalid references
// look like that too, such as https://example.com/app. They have no default here: see [parsedPullPolicy].
func pullPolicy(field string) func(value.Members) value.Value {
	always, ifNotPresent := value.Of("Always"), value.Of("IfNotPresent")
	return func(m value.Members) value.Value {
		reference := m.Get(field).Text()
		image, _, pinned := strings.Cut(reference, "@")
		name, tag, tagged := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
		switch looksLatest := tag == "latest" || !tagged && !pinned; {
		case !looksLatest || name == "" || name != strings.ToLower(name):
			return ifNotPresent
		case imageref.IsLatest(reference):
			return always
		}
		return value.Value{}
	}
}

func hostnamesRepeat(aliases value.Value) bool {
	var names []string
	for _, alias := range aliases.Items() {
		for _, name := range alias.Get("hostnames").Items() {
			names = append(names, name.Text())
		}
	}
	return hasRepeat(names)
}

func headersRepeat(headers value.Value) bool {
	names := make([]string, headers.Len())
	for i, header := range headers.Items() {
		names[i] = strings.ToLower(header.Get("name").Text())
	}
	return hasRepeat(names)
}

// tolerationsCompete holds when two tolerations can match one taint and would
// evict at different times: the first that matches decides.
func tolerationsCompete(list value.Value) bool {
	tolerations := list.Items()
	if !slices.ContainsFunc(tolerations, func(t value.Value) bool { return isSet(t.Get("tolerationSeconds")) }) {
		return false
	}
	// A scope is every taint, those with one key, or those with one key and value.
	type scope struct {
		narrowness int
		key, value string
	}
	seconds, mixed := map[scope]string{}, map[scope]bool{}
	var own []scope
	for _, t := range tolerations {
		if !toleratesEviction(t) {
			continue
		}
		key, wait := t.Get("key").Text(), t.Get("tolerationSeconds").Spelling()
		scopes := []scope{{}, {1, key, ""}, {2, key, t.Get("value").Text()}}
		if operator := t.Get("operator").Text(); key == "" {
			scopes = scopes[:1]
		} else if operator != "" && operator != "Equal" {
			scopes = scopes[:2]
		}
		for _, s := range scopes {
			if earlier, ok := seconds[s]; ok && earlier != wait {
				mixed[s] = true
			}
			seconds[s] = wait
		}
		own = append(own, scopes[len(scopes)-1])
	}
	return slices.ContainsFunc(own, func(s scope) bool { return mixed[s] })
}

func toleratesEviction(toleration value.Value) bool {
	effect := toleration.Get("effect").Text()
	return effect == "" || effect == "NoExecute"
}
