name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest # has conda and apt
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # .ci/install needs the commit that kubesync requires
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - uses: actions/cache@v4 # the API servers, of which one is built from source
        with:
          path: ~/.cache/steady
          key: kube-assets-${{ runner.os }}-${{ hashFiles('.ci/kube-assets', '.ci/apiserver/go.mod') }}
      - run: bash .ci/run

  oldest-go:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: bash .ci/text-programs
      - run: PATH=$PATH:/usr/sbin go test ./...
