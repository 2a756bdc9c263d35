package flat

import "strings"

// families lists the systemd keys that share a list or a value, by how their names start.
// The keys of one family keep their order.
var families = [][]string{
	{"Listen"},
	{"OnActiveSec", "OnBootSec", "OnCalendar", "OnStartupSec", "OnUnitActiveSec", "OnUnitInactiveSec"},
	{"PathChanged", "PathExists", "PathModified", "DirectoryNotEmpty"},
	{"Condition"},
	{"Assert"},
	{"TimeoutSec", "TimeoutStartSec", "TimeoutStopSec"},
	{"StartLimitInterval"},
	{"OnFailureIsolate", "OnFailureJobMode"},
	{"StandardInput"},
	{"BindPaths", "BindReadOnlyPaths"},
	{"LoadCredential", "SetCredential", "ImportCredential"},
	{"ReadWritePaths", "ReadWriteDirectories"},
	{"ReadOnlyPaths", "ReadOnlyDirectories"},
	{"InaccessiblePaths", "InaccessibleDirectories"},
	{"IOScheduling"},
	{"CPUScheduling"},
	{"IOReadBandwidthMax", "IOWriteBandwidthMax", "IOReadIOPSMax", "IOWriteIOPSMax"},
	{"BlockIOReadBandwidth", "BlockIOWriteBandwidth"},
}

// unitWideFamilies lists the keys, as iniKeys returns them first, that set one value from both [Unit] and [Service].
var unitWideFamilies = []string{"failureaction", "rebootargument", "startlimitaction", "startlimitburst", "startlimitinterval"}

// iniKeys returns the names under which line may clash with another: its family's, if it has one, and its own.
// ListenStream=80 has "listen" and "listenstream". It returns nil if line has no key.
func iniKeys(line string) []string {
	end := strings.IndexAny(line, "=:")
	if end <= 0 {
		return nil
	}
	key := line[:end]
	own, _, _ := strings.Cut(key, "[") // PHP's a[]=
	own = strings.Trim(own, blanks+"\"'`+")
	own = strings.ToLower(strings.ReplaceAll(own, "-", "_")) // MySQL takes either
	for _, family := range families {
		for _, prefix := range family {
			if strings.HasPrefix(key, prefix) {
				return []string{strings.ToLower(family[0]), own}
			}
		}
	}
	return []string{own}
}

// isINIBarrier reports whether a key or a section may stand for others: a pattern or an include.
func isINIBarrier(name string) bool { return strings.ContainsAny(name, "*?") || isInclude(name) }

func isInclude(line string) bool {
	line = strings.TrimLeft(line, "!.%@")
	return len(line) >= len("include") && strings.EqualFold(line[:len("include")], "include")
}
