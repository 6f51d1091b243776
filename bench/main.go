//go:build linux

// Command bench measures lab, beside the same stack run by hand where there is one,
// and prints a Markdown table. It runs in the root of the checkout, through `task bench`.
// It needs Linux, where it can read the memory of the containers' processes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

type options struct {
	runs, records, repros, seats int
}

func main() {
	log.SetFlags(0)
	var o options
	flag.IntVar(&o.runs, "runs", 3, "how many times to take each measure")
	flag.IntVar(&o.records, "records", 1_000_000,
		"records in the cases that move many; the -10x cases move ten times as many")
	flag.IntVar(&o.repros, "repros", 5, "how many errors to reproduce, spread over the list; 0 is all")
	flag.IntVar(&o.seats, "seats", 8, "labs at once in the case classroom")
	flag.Usage = usage
	flag.Parse()
	cases, err := chooseCases(flag.Args())
	if err != nil || min(o.runs, o.records, o.seats) < 1 || o.repros < 0 {
		flag.Usage()
		log.Fatal(errors.Join(err, errors.New("bench: name cases from this list, and give positive numbers")))
	}
	if err := run(cases, o); err != nil {
		log.Fatal(err)
	}
}

func usage() {
	fmt.Fprint(os.Stderr, "Usage: task bench -- [FLAGS] [CASE... | all]\n\nCases (* runs by default):\n")
	for _, c := range allCases() {
		mark := ' '
		if c.byDefault {
			mark = '*'
		}
		fmt.Fprintf(os.Stderr, "%c %-16s %s\n", mark, c.name, c.about)
	}
	fmt.Fprint(os.Stderr, "\nFlags:\n")
	flag.PrintDefaults()
}

func chooseCases(names []string) ([]benchCase, error) {
	all := allCases()
	switch {
	case len(names) == 0:
		return slices.DeleteFunc(all, func(c benchCase) bool { return !c.byDefault }), nil
	case slices.Equal(names, []string{"all"}):
		return all, nil
	}
	var chosen []benchCase
	for _, name := range names {
		i := slices.IndexFunc(all, func(c benchCase) bool { return c.name == name })
		if i < 0 {
			return nil, fmt.Errorf("bench: there is no case %q", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// run goes on after a case fails, so that one failure does not lose the other results.
func run(cases []benchCase, o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	repo, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := os.Setenv("PATH", filepath.Join(repo, "bin")+":"+os.Getenv("PATH")); err != nil {
		return err
	}
	var results table
	var failures error
	for _, c := range cases {
		if ctx.Err() != nil {
			break
		}
		log.Printf("== %s", c.name)
		b := newBench(ctx, repo, o, &results)
		c.measure(b)
		if err := b.close(); err != nil {
			failures = errors.Join(failures, fmt.Errorf("case %s: %w", c.name, err))
		}
	}
	fmt.Printf("%s\n%s", describeMachine(), results.markdown())
	return failures
}
