package main

func Example() {
	main()
	// Output:
	// DaemonSet nodes-shipper-agent, with a selector from its owner:
	//   audit creates it
	//   infra deletes and recreates it
	//   audit deletes and recreates it
	//   infra deletes and recreates it
	// After an upgrade to Resolve and Adopt:
	//   audit leaves it to infra
	//   infra takes it over in place, keeping the selector managed-by=infra
	//   audit leaves it to infra
	//   infra has nothing to do
	// After infra is deleted:
	//   audit takes it over in place, keeping the selector managed-by=infra
	//   audit has nothing to do
}
