package main

func Example() {
	main()
	// Output:
	// Both plugins work.
	//   S3Backup   True  Reachable      ""
	//   DiskBackup True  Reachable      ""
	//   Ready      True  Serving        ""
	//   Backups    True  PluginsHealthy "2 installed"
	// S3 fails once: nothing is written.
	// S3 fails again.
	//   S3Backup   False Unreachable    "the bucket does not answer"
	//   DiskBackup True  Reachable      ""
	//   Ready      False PluginFailed   "S3Backup: the bucket does not answer"
	//   Backups    False PluginFailed   "S3Backup: the bucket does not answer"
	// S3 answers once: nothing is written.
	// S3 answers again.
	//   S3Backup   True  Reachable      ""
	//   DiskBackup True  Reachable      ""
	//   Ready      True  Serving        ""
	//   Backups    True  PluginsHealthy "2 installed"
	// S3 is uninstalled.
	//   DiskBackup True  Reachable      ""
	//   Ready      True  Serving        ""
	//   Backups    True  PluginsHealthy "1 installed"
}
