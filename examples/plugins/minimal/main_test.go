package main

func Example() {
	main()
	// Output:
	// pass 0 writes Ready=True Serving ""
	// pass 2 writes Ready=False PluginFailed "Backup: no answer"
}
