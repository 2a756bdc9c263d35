// Package imageref reads references to container images, by the grammar of github.com/distribution/reference:
//
//	[host[:port]/]component[/component...][:tag][@algorithm:hex]
//
// It uses no regular expression, since every comparison of a container asks it.
package imageref

import "strings"

const (
	digits   = "0123456789"
	lowerHex = digits + "abcdef"

	maxPath = 255
)

// IsLatest reports whether a reference is valid, and has the tag latest or else neither tag nor digest.
func IsLatest(reference string) bool {
	name, digest, pinned := strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		return name[colon+1:] == "latest" && isName(name[:colon]) && (!pinned || isDigest(digest))
	}
	isImageID := len(name) == 64 && consistsOf(name, lowerHex)
	return !pinned && !isImageID && isName(name)
}

func isName(name string) bool {
	host, path, found := strings.Cut(name, "/")
	switch {
	case !found:
		return isHubPath(name)
	case host == "docker.io" || host == "index.docker.io":
		return isHubPath(path)
	case isHost(host) && (host == "localhost" || strings.ContainsAny(host, ".:") || host != strings.ToLower(host)):
		return isPath(path)
	}
	return isPath(name)
}

// isHubPath counts the prefix by which Docker Hub's nginx is library/nginx.
func isHubPath(path string) bool {
	return isPath(path) && (strings.Contains(path, "/") || len("library/")+len(path) <= maxPath)
}

func isPath(path string) bool { return len(path) <= maxPath && every(path, "/", isComponent) }

// isComponent holds for lower-case words that are joined by a dot, one or two underscores, or dashes.
func isComponent(text string) bool {
	end := 0 // of the last word
	for i := range len(text) {
		if c := text[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			continue
		}
		if gap := text[end:i]; gap != "" && (end == 0 || gap != "." && gap != "_" && gap != "__" && !consistsOf(gap, "-")) {
			return false
		}
		end = i + 1
	}
	return end > 0 && end == len(text)
}

func isHost(host string) bool {
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && consistsOf(host[colon+1:], digits) {
		host = host[:colon]
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return consistsOf(host[1:len(host)-1], lowerHex+"ABCDEF:")
	}
	return every(host, ".", func(label string) bool {
		const allowed = digits + "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
		return consistsOf(label, allowed) && label[0] != '-' && label[len(label)-1] != '-'
	})
}

func isDigest(digest string) bool {
	algorithm, hex, _ := strings.Cut(digest, ":")
	lengths := map[string]int{"sha256": 64, "sha384": 96, "sha512": 128}
	return len(hex) == lengths[algorithm] && consistsOf(hex, lowerHex)
}

// consistsOf is false for an empty text.
func consistsOf(text, characters string) bool {
	return text != "" && strings.TrimLeft(text, characters) == ""
}

func every(text, separator string, valid func(part string) bool) bool {
	for part := range strings.SplitSeq(text, separator) {
		if !valid(part) {
			return false
		}
	}
	return true
}
