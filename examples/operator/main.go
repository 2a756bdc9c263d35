// Command operator runs nginx on chosen nodes, as a Proxy resource describes it.
package main

import (
	"flag"
	"fmt"
	"log"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/steady/steady/examples/operator/controller"
)

//go:generate go tool controller-gen object crd rbac:roleName=proxy-operator paths=./api/... paths=./controller/... output:crd:dir=config output:rbac:dir=config

func main() {
	options := ctrl.Options{
		Scheme:                        controller.Scheme(),
		LeaderElection:                true,
		LeaderElectionID:              controller.Name,
		LeaderElectionReleaseOnCancel: true,
	}
	flag.StringVar(&options.LeaderElectionNamespace, "lease-namespace", "", "namespace of the leader's lease (default: the pod's)")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-address", "127.0.0.1:8080", "where to serve metrics")
	flag.StringVar(&options.HealthProbeBindAddress, "probe-address", "127.0.0.1:8081", "where to serve /healthz")
	flag.Parse()
	ctrl.SetLogger(zap.New())

	if err := run(options); err != nil {
		log.Fatal(err)
	}
}

func run(options ctrl.Options) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster: %w", err)
	}
	manager, err := ctrl.NewManager(config, options)
	if err != nil {
		return fmt.Errorf("making the manager: %w", err)
	}
	if err := manager.AddHealthzCheck("ping", healthz.Ping); err != nil {
		return fmt.Errorf("adding the probe: %w", err)
	}
	if err := controller.AddTo(manager); err != nil {
		return fmt.Errorf("adding the controller: %w", err)
	}
	return manager.Start(ctrl.SetupSignalHandler())
}
