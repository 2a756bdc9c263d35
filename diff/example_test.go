package diff_test

import (
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// liveService is as the server holds it: with defaults, a cluster IP and another writer's label.
var liveService = json.RawMessage(`{
	"apiVersion": "v1", "kind": "Service",
	"metadata": {"name": "web", "resourceVersion": "7", "labels": {"audited": "yes"}, "managedFields": [
		{"manager": "auditor", "operation": "Update", "fieldsV1": {"f:metadata": {"f:labels": {"f:audited": {}}}}},
		{"manager": "shop-operator", "operation": "Update", "fieldsV1": {"f:spec": {
			"f:selector": {}, "f:type": {}, "f:ports": {"k:{\"port\":80,\"protocol\":\"TCP\"}": {".": {}, "f:targetPort": {}}}
		}}}
	]},
	"spec": {
		"type": "ClusterIP", "clusterIP": "10.0.0.7", "selector": {"app": "web"},
		"ports": [{"port": 80, "protocol": "TCP", "targetPort": 80}]
	}
}`)

func ExampleEqual() {
	fmt.Println(diff.Equal([]int{1, 2}, []float64{2, 1}))
	fmt.Println(diff.Equal([]int{1, 2}, []float64{2, 1}, normalize.AnyOrder()))
	// Output:
	// false <nil>
	// true <nil>
}

func ExampleDiff() {
	type Pool struct {
		Port     int      `json:"port"`
		Backends []string `json:"backends"`
	}
	report, err := diff.Diff(Pool{80, []string{"a", "b"}}, Pool{8080, []string{"b", "a"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// backends: reordered ["a", "b"] → ["b", "a"]
	//     if this order means nothing, pass normalize.Unordered("backends")
	// port: 80 → 8080
}

func ExampleDrift() {
	for _, desired := range []json.RawMessage{
		[]byte(`{"spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}}`),
		[]byte(`{"spec": {"ports": [{"port": 80, "targetPort": 8080}]}}`),
	} {
		report, err := diff.Drift(desired, liveService, diff.Writer{Manager: "shop-operator"})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(report)
	}
	// Output:
	// no changes
	// spec.ports[port=80,protocol=TCP].targetPort: 80 → 8080
	// spec.selector.app: removed "web"
}

func ExampleMerge() {
	var live map[string]any
	if err := json.Unmarshal(liveService, &live); err != nil {
		log.Fatal(err)
	}
	desired := json.RawMessage(`{"spec": {"selector": {"app": "shop"}, "ports": [{"port": 80}]}}`)

	merged, report, err := diff.Merge(desired, live, diff.Writer{Manager: "shop-operator"})
	if err != nil {
		log.Fatal(err)
	}
	if report.Remedy() == diff.RemedyWrite {
		fmt.Println("update with", merged["spec"])
	}
	// Output: update with map[clusterIP:10.0.0.7 ports:[map[port:80 protocol:TCP targetPort:80]] selector:map[app:shop] type:ClusterIP]
}

func ExampleApplyBody() {
	live := json.RawMessage(`{"apiVersion": "v1", "kind": "Secret", "type": "Opaque",
		"metadata": {"name": "db", "uid": "1", "resourceVersion": "7", "managedFields": [
			{"manager": "shop-operator", "operation": "Apply", "fieldsV1": {"f:data": {"f:password": {}}}}]},
		"data": {"password": "b2xk"}}`)
	desired := json.RawMessage(`{"metadata": {"labels": {"tier": "db"}}, "data": {"password": "bmV3"}}`)

	body, report, err := diff.ApplyBody(desired, live, diff.Writer{Manager: "shop-operator", Apply: true}, normalize.Initial("data.password"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary())
	fmt.Println(body["metadata"], body["data"])
	// Output:
	// metadata.labels.tier: added "db"
	// map[labels:map[tier:db] name:db resourceVersion:7 uid:1] map[password:b2xk]
}

func ExampleReport_Remedy() {
	desired := json.RawMessage(`{"spec": {"clusterIP": "None", "selector": {"app": "web"}, "ports": [{"port": 80}]}}`)
	report, err := diff.Drift(desired, liveService, diff.Writer{Manager: "shop-operator"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Remedy(), report.Restarts())
	fmt.Println(report)
	// Output:
	// Replace false
	// spec.clusterIP: "10.0.0.7" → "None" (immutable)
	// remedy: delete the object and create it again
}

func ExampleReport_Summary() {
	report, err := diff.Diff(map[string]int{"cpu": 1, "replicas": 2}, map[string]int{"cpu": 2, "replicas": 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary())
	// Output: 2 changes: cpu, replicas
}

func ExampleReport_LogValue() {
	report, err := diff.Diff(map[string]int{"replicas": 2}, map[string]int{"replicas": 3})
	if err != nil {
		log.Fatal(err)
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: untimed}))
	logger.Info("writing", "drift", report)
	// Output: level=INFO msg=writing drift.count=1 drift.changes="[replicas: 2 → 3]"
}

func untimed(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}
