# The Debian package. The variables come from main.go.
name: lab
version: ${VERSION}
arch: ${ARCH}
section: devel
maintainer: The lab project
license: Apache-2.0
description: |
  real Apache Flink cluster wired to a secured Apache Kafka
  Starts the two in containers with one command, tests pipelines against them,
  and reproduces and explains their errors. Needs Docker with Compose 2 or later.
recommends:
  - docker.io | docker-ce
suggests:
  - mmdebstrap
contents:
  - {src: "${STAGED}/lab", dst: /usr/bin/lab, expand: true, file_info: {mode: 0755}}
  - src: ${COMPLETIONS}/lab.bash
    dst: /usr/share/bash-completion/completions/lab
    expand: true
    file_info: &readable {mode: 0644}
  - src: ${COMPLETIONS}/lab.zsh
    dst: /usr/share/zsh/vendor-completions/_lab
    expand: true
    file_info: *readable
  - src: ${COMPLETIONS}/lab.fish
    dst: /usr/share/fish/vendor_completions.d/lab.fish
    expand: true
    file_info: *readable
  - {src: LICENSE, dst: /usr/share/doc/lab/copyright, file_info: *readable}
  - {src: README.md, dst: /usr/share/doc/lab/README.md, file_info: *readable}
  - {src: CHANGELOG.md, dst: /usr/share/doc/lab/CHANGELOG.md, file_info: *readable}
  - {src: docs/, dst: /usr/share/doc/lab/docs, file_info: *readable}
