// Package imageref reads references to container images, by the grammar of github.com/distribution/reference:
//
//	[host[:port]/]component[/component...][:tag][@algorithm:hex]
package imageref

import (
	"regexp"
	"strings"
)

const (
	label     = `[a-zA-Z\d]+(-+[a-zA-Z\d]+)*`
	component = `[a-z\d]+((\.|__?|-+)[a-z\d]+)*`

	maxPath = 255
)

var (
	validHost   = regexp.MustCompile(`^(` + label + `(\.` + label + `)*|\[[[:xdigit:]:]+\])(:\d+)?$`)
	validPath   = regexp.MustCompile(`^` + component + `(/` + component + `)*$`)
	validDigest = regexp.MustCompile(`^(sha256:[a-f\d]{64}|sha384:[a-f\d]{96}|sha512:[a-f\d]{128})$`)
	imageID     = regexp.MustCompile(`^[a-f\d]{64}$`)
)

// IsLatest reports whether a reference is valid, and has the tag latest or else neither tag nor digest.
// Every comparison of a container asks it, so it looks at the tag first.
func IsLatest(reference string) bool {
	name, digest, pinned := strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		return name[colon+1:] == "latest" && isName(name[:colon]) && (!pinned || validDigest.MatchString(digest))
	}
	return !pinned && !imageID.MatchString(name) && isName(name)
}

func isName(name string) bool {
	host, path, found := strings.Cut(name, "/")
	switch {
	case !found:
		return isHubPath(name)
	case host == "docker.io" || host == "index.docker.io":
		return isHubPath(path)
	case (host == "localhost" || strings.ContainsAny(host, ".:") || host != strings.ToLower(host)) && validHost.MatchString(host):
		return isPath(path)
	}
	return isPath(name)
}

// isHubPath counts the prefix by which Docker Hub's nginx is library/nginx.
func isHubPath(path string) bool {
	return isPath(path) && (strings.Contains(path, "/") || len("library/")+len(path) <= maxPath)
}

func isPath(path string) bool { return len(path) <= maxPath && validPath.MatchString(path) }
