version: "2"

run:
  build-tags: [e2e]
  allow-parallel-runners: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [flinklab]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - forbidigo
    - gocognit
    - intrange
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars

  settings:
    errcheck:
      exclude-functions:
        - (*text/tabwriter.Writer).Flush
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: file-length-limit
          arguments: [{max: 400}]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
    forbidigo:
      forbid:
        - pattern: ^time\.Sleep$
          msg: poll a condition with wait.For
        - pattern: ^(fmt\.Print.*|print|println|log\.(Print|Fatal|Panic).*|os\.Std(out|err))$
          msg: only cli prints; report through package progress
    lll:
      line-length: 120
      tab-width: 4

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^lab/internal/cli/|^lab/main\.go|^bench/|^scripts/|_test\.go)
        linters: [forbidigo]
        text: only cli prints
      - path: _test\.go
        linters: [gocognit]
      # Messages are written for users, and may start with a name such as Kafka.
      - linters: [staticcheck]
        text: ST1005

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
