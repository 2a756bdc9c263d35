package main

import (
	"os"
	"testing"
)

// The example starts its own executable as the plugin, which here is the test binary.
func TestMain(m *testing.M) {
	if os.Getenv(pluginVariable) != "" {
		main()
	}
	m.Run()
}

func Example() {
	main()
	// Output:
	// A second S3 plugin is refused: condition: definitions[3].Type ("S3Backup"): "S3Backup" is defined twice
	// Both plugins work.
	//   S3Backup   True    Reachable      ""
	//   TapeBackup True    Reachable      ""
	//   Ready      True    Serving        ""
	//   Backups    True    PluginsHealthy "2 installed"
	// S3 fails once: nothing is written.
	// S3 fails again.
	//   S3Backup   False   Unreachable    "the bucket does not answer"
	//   TapeBackup True    Reachable      ""
	//   Ready      False   PluginFailed   "S3Backup: the bucket does not answer"
	//   Backups    False   PluginFailed   "S3Backup: the bucket does not answer"
	// S3 answers once: nothing is written.
	// S3 answers again.
	//   S3Backup   True    Reachable      ""
	//   TapeBackup True    Reachable      ""
	//   Ready      True    Serving        ""
	//   Backups    True    PluginsHealthy "2 installed"
	// The tape plugin has stopped answering.
	//   S3Backup   True    Reachable      ""
	//   TapeBackup Unknown Undetermined   "check Unreachable of TapeBackup has had no result for 30s"
	//   Ready      Unknown Undetermined   "TapeBackup: check Unreachable of TapeBackup has had no result for 30s"
	//   Backups    Unknown Undetermined   "TapeBackup: check Unreachable of TapeBackup has had no result for 30s"
	// It is uninstalled.
	//   S3Backup   True    Reachable      ""
	//   Ready      True    Serving        ""
	//   Backups    True    PluginsHealthy "1 installed"
}
