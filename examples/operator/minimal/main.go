// Command minimal is a whole operator. For each Site it keeps a ConfigMap, a Deployment that restarts for it, and a Service.
package main

import (
	"context"

	"k8s.io/apimachinery/pkg/util/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
)

var sites = kubesync.Controller[*Site]{
	Options: kubesync.Options{Manager: "site-operator"},
	Reconcile: func(ctx context.Context, site *Site, pass *kubesync.Pass) error {
		_, err := pass.Sync(ctx, configMap(site), children.RestartOnChange(deployment(site)), service(site))
		return err
	},
}

func main() {
	ctrl.SetLogger(zap.New())
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{Scheme: scheme(), Metrics: metrics.Options{BindAddress: "0"}})
	runtime.Must(err)
	runtime.Must(sites.SetupWithManager(mgr))
	runtime.Must(mgr.Start(ctrl.SetupSignalHandler()))
}
