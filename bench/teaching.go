//go:build linux

package main

import (
	"fmt"
	"sync"
)

func workshop(b *bench) {
	b.lab("workshop", "start", "first-pipeline")
	for range b.runs {
		b.lab("workshop", "solve")
		b.timeLab("`workshop check`", "workshop", "check")
		b.timeLab("`workshop reset`", "workshop", "reset")
	}
}

// classroom starts a lab for each seat at the same moment, as a class on one server does.
func classroom(b *bench) {
	b.lab("pull", "kerberos")
	measure := fmt.Sprint(b.seats, " Kerberos labs at once")
	b.time(measure+": all up", withLab, func() { b.inEachSeat("up", "kerberos") })
	b.time(measure+": all pass `basic`", withLab, func() { b.inEachSeat("run", "basic") })
	b.record(measure+": memory for each", mebibytes, withLab, b.memory(b.homeLabel())/float64(b.seats))
}

// inEachSeat runs a lab command for all the seats side by side.
func (b *bench) inEachSeat(args ...string) {
	seats := make([]bench, b.seats)
	var running sync.WaitGroup
	for i := range seats {
		seats[i] = *b
		command := append([]string{args[0], "--name", fmt.Sprint("seat", i+1)}, args[1:]...)
		running.Go(func() { seats[i].lab(command...) })
	}
	running.Wait()
	for _, seat := range seats {
		b.check(seat.err)
	}
}
