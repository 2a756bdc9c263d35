package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// source is what the API packages declare. A name reads like "core/v1.Pod".
type source struct {
	release   string
	types     map[string]*declaration
	constants map[string]string // string constants, as literals
}

type declaration struct {
	pkg     string
	expr    ast.Expr
	markers markers
	imports map[string]string // local name → package
}

// markers are the "+name=value" lines of a comment.
type markers map[string][]string

func (m markers) last(name string) string {
	if values := m[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func readMarkers(groups ...*ast.CommentGroup) markers {
	m := markers{}
	for _, group := range groups {
		for line := range strings.Lines(group.Text()) {
			if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				name, value, _ := strings.Cut(marker, "=")
				m[name] = append(m[name], value)
			}
		}
	}
	return m
}

// shortName is the last two elements of an import path, such as "core/v1".
func shortName(importPath string) string {
	return path.Base(path.Dir(importPath)) + "/" + path.Base(importPath)
}

func load() (*source, error) {
	src := &source{types: map[string]*declaration{}, constants: map[string]string{}}
	for _, m := range []struct{ module, packages string }{
		{"k8s.io/api", "*/v[0-9]*"},
		{"k8s.io/apimachinery", "pkg/apis/meta/v1"},
		{"k8s.io/apiextensions-apiserver", "pkg/apis/apiextensions/v1"},
		{"k8s.io/kube-aggregator", "pkg/apis/apiregistration/v1"},
	} {
		root, version, err := download(m.module)
		if err != nil {
			return nil, err
		}
		if src.release != "" && version != src.release {
			return nil, fmt.Errorf("%s is at %s, but k8s.io/api at %s", m.module, version, src.release)
		}
		src.release = version
		dirs, err := filepath.Glob(filepath.Join(root, m.packages))
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if err := src.readPackage(dir); err != nil {
				return nil, err
			}
		}
	}
	return src, nil
}

func download(module string) (dir, version string, err error) {
	cmd := exec.Command("go", "mod", "download", "-json", module)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", "", fmt.Errorf("downloading %s: %w: %s", module, err, out)
	}
	var info struct{ Dir, Version string }
	err = json.Unmarshal(out, &info)
	return info.Dir, info.Version, err
}

func (s *source) readPackage(dir string) error {
	pkg, err := build.ImportDir(dir, 0)
	if _, isData := errors.AsType[*build.NoGoError](err); isData {
		return nil
	}
	if err != nil {
		return err
	}
	for _, name := range pkg.GoFiles {
		if strings.Contains(name, "generated") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.readFile(shortName(filepath.ToSlash(dir)), file)
	}
	return nil
}

func (s *source) readFile(pkg string, file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		local := path.Base(importPath)
		if spec.Name != nil {
			local = spec.Name.Name
		}
		imports[local] = shortName(importPath)
	}
	// A type's markers may stand in any comment since the declaration before it.
	comments := file.Comments
	for _, decl := range file.Decls {
		var leading []*ast.CommentGroup
		for ; len(comments) > 0 && comments[0].Pos() < decl.End(); comments = comments[1:] {
			if comments[0].Pos() < decl.Pos() {
				leading = append(leading, comments[0])
			}
		}
		general, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range general.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.types[pkg+"."+spec.Name.Name] = &declaration{pkg, spec.Type, readMarkers(leading...), imports}
			case *ast.ValueSpec:
				for i, value := range spec.Values {
					if literal, ok := value.(*ast.BasicLit); ok {
						s.constants[pkg+"."+spec.Names[i].Name] = literal.Value
					}
				}
			}
		}
	}
}
