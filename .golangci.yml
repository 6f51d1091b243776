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
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocognit
    - intrange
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
    # Imports point down only. Each rule names a layer's packages, and denies them
    # to every package that is not in a layer above.
    depguard:
      rules:
        cli:
          files:
            - "**/lab/internal/**"
            - "!$test"
          deny:
            - pkg: flinklab/lab/internal/cli$
            - pkg: flinklab/lab/internal/scripttest$
        bundle-and-doctor:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/cli/*"
          deny:
            - pkg: flinklab/lab/internal/bundle$
            - pkg: flinklab/lab/internal/doctor$
            - pkg: flinklab/lab/internal/export$
        workshop:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,bundle}/*"
          deny:
            - pkg: flinklab/lab/internal/workshop$
        repro-and-report:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,bundle,workshop}/*"
          deny:
            - pkg: flinklab/lab/internal/repro$
            - pkg: flinklab/lab/internal/report$
        runner:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,repro,workshop,bundle,doctor,report,export}/*"
          deny:
            - pkg: flinklab/lab/internal/runner$
        pipeline:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,repro,workshop,bundle,doctor,report,export,runner}/*"
          deny:
            - pkg: flinklab/lab/internal/pipeline$
        stack:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,repro,workshop,bundle,doctor,report,export,runner,pipeline}/*"
          deny:
            - pkg: flinklab/lab/internal/stack$
        images:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,repro,workshop,bundle,doctor,report,export,runner,pipeline,stack}/*"
          deny:
            - pkg: flinklab/lab/internal/images$
        outside-systems:
          files:
            - "**/lab/internal/**"
            - "!$test"
            - "!**/internal/{cli,repro,workshop,bundle,doctor,report,export,runner,pipeline,stack,images}/*"
          deny:
            - pkg: flinklab/lab/internal/render$
            - pkg: flinklab/lab/internal/engine$
            - pkg: flinklab/lab/internal/flink$
            - pkg: flinklab/lab/internal/kafka$
        leaves:
          files:
            - "**/internal/{problem,wait,progress,versions,sqltext,quote,textfile,classlist,archive}/*"
          deny:
            - pkg: flinklab/lab/internal/spec$
            - pkg: flinklab/lab/internal/explain$
            - pkg: flinklab/lab/internal/credentials$
            - pkg: flinklab/lab/internal/records$
            - pkg: flinklab/lab/internal/workdir$
            - pkg: flinklab/lab/internal/cache$
        explain-knows-no-labs:
          files: ["**/internal/explain/*", "!$test"]
          deny:
            - pkg: flinklab/lab/internal/spec$
            - pkg: flinklab/lab/internal/workdir$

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
