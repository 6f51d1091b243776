// Package e2e tests the built program against real containers. Its tests have
// the build tag e2e, and fail where no engine answers.
//
// Tests named TestQuick... and the scripts in testdata/quick run in `task test`.
// `task test:all` adds TestFull... and testdata/full.
package e2e
