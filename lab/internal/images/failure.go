package images

import (
	"regexp"

	"flinklab/lab/internal/problem"
)

const (
	networkAdvice = "Check the network, and the mirror, proxy and certificate settings that apt, pip and Maven use " +
		"on this machine. With no network, load a bundle with `lab bundle load`."
	checksumAdvice = "Check the mirror or proxy that it came through."
)

// withAdvice gives an error a next step, unless it already has one.
func withAdvice(err error, next string) error {
	if err == nil || problem.Of(err).Next != "" {
		return err
	}
	return problem.Env("%w", err).Try("%s", next)
}

// hideLogins masks the user and password in the addresses of mirrors and proxies.
func hideLogins(text string) string {
	return regexp.MustCompile(`://[^/\s]+@`).ReplaceAllString(text, "://****@")
}

// withoutLogins applies hideLogins to an error's message and log.
func withoutLogins(err error) error {
	if err == nil {
		return nil
	}
	p := problem.Of(err)
	if text := p.Error() + p.Log; hideLogins(text) == text {
		return err
	}
	masked := problem.Env("%s", hideLogins(p.Error())).Try("%s", p.Next).WithLog(hideLogins(p.Log))
	masked.Kind = p.Kind
	return masked
}
