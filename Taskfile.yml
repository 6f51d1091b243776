# Run a task with `go -C tools tool task NAME`, or with `task NAME` if Task is installed.
version: "3"

env:
  CGO_ENABLED: "0"

vars:
  LAB: bin/lab{{exeExt}}
  # Tools run briefly and are never debugged, so they are compiled the quick way.
  BUILD_TOOL: go build -ldflags='-s -w' -gcflags='github.com/...=-l -dwarf=false'
  WITH_DOCKER: '{{if eq OS "linux"}}sh scripts/with-docker.sh{{end}}'
  E2E: '{{.WITH_DOCKER}} go test -tags e2e -count=1 ./lab/e2e'
  TEST_TOOLS: kcat curl shellcheck cc ip

run: when_changed

tasks:
  default:
    cmd: '"{{.TASK_EXE}}" --list'
    silent: true

  demo:
    desc: Bring up the Kerberos lab and push verified data through it
    deps: [setup, build]
    cmds:
      - '{{.WITH_DOCKER}} {{.LAB}} up kerberos'
      - '{{.WITH_DOCKER}} {{.LAB}} run basic --name kerberos'

  build:
    desc: Build bin/lab
    cmd: go build -o {{.LAB}} ./lab

  setup:
    desc: Install and start Docker with Compose, unless it answers already
    cmd: sh scripts/setup.sh {{.NEEDS}}
    platforms: [linux, darwin]
    silent: true

  lint:
    desc: Run golangci-lint
    deps: [{task: tool, vars: {NAME: golangci-lint}}]
    cmd: bin/tools/golangci-lint{{exeExt}} run {{.CLI_ARGS}}

  lint:shell:
    desc: Run ShellCheck on every shell script
    cmd: sh scripts/shellcheck.sh
    platforms: [linux, darwin]

  test:
    desc: Build, lint, cross-build, and run the unit tests and the quick real-stack tests
    # One waits mostly for the processor and the other for the network, so they run side by side.
    deps: [check, fetch]
    cmd: '{{.E2E}} -run=^TestQuick -parallel=2 -timeout=25m'

  test:unit:
    desc: Run the tests that need no engine
    cmd: go test ./...

  test:race:
    desc: Run the tests that need no engine, with the race detector
    # By default a program with the detector sleeps for a second as it exits, and the scripts run hundreds.
    cmd: CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race ./...

  test:all:
    desc: Run every test, on every preset and tested version, and cross-build for every platform
    cmds:
      - {task: setup, vars: {NEEDS: '{{.TEST_TOOLS}} java'}}
      - task: test
      - {task: cross, vars: {PLATFORMS: linux/amd64 linux/arm64 darwin/amd64 windows/arm64}}
      # Many of these wait for a download or a timeout, so three keep two cores busy.
      - '{{.E2E}} -run=^TestFull -parallel=3 -timeout=150m'

  check:
    internal: true
    cmds:
      - go build ./...
      - task: lint
      - task: cross
      # With the same variables as in fetch, this only waits for that run.
      - {task: setup, vars: {NEEDS: '{{.TEST_TOOLS}}'}}
      - task: lint:shell
      - task: test:race

  fetch:
    internal: true
    deps: [{task: setup, vars: {NEEDS: '{{.TEST_TOOLS}}'}}, build]
    cmd: '{{.WITH_DOCKER}} {{.LAB}} pull kerberos kerberos-csv sasl-plain-json lab/e2e/testdata/verbs'

  cross:
    desc: Compile for macOS on arm64 and Windows on amd64, or for PLATFORMS
    vars:
      PLATFORMS: '{{.PLATFORMS | default "darwin/arm64 windows/amd64"}}'
    cmd:
      for: {var: PLATFORMS}
      # This machine's own platform is in the build cache already, with the usual flags.
      cmd: >-
        GOOS={{dir .ITEM}} GOARCH={{base .ITEM}} go build
        {{if ne .ITEM (print OS "/" ARCH)}}-gcflags='all=-N -l -dwarf=false'{{end}} ./lab/...

  bench:
    desc: Compare lab with the same stack by hand (flags and cases go after --)
    deps: [{task: setup, vars: {NEEDS: kcat}}, build]
    cmd: '{{.WITH_DOCKER}} go run ./bench {{.CLI_ARGS}}'

  release:
    desc: Build archives, Debian packages and checksums in dist/ (flags go after --)
    deps: [{task: tool, vars: {NAME: nfpm}}]
    cmd: go run ./scripts/release {{.CLI_ARGS}}

  tool:
    internal: true
    dir: tools/{{.NAME}}
    cmd: '{{.BUILD_TOOL}} -o ../../bin/tools/{{.NAME}}{{exeExt}} tool'
