package explain

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
)

const (
	blockSize = 1 << 20
	// margin is how far a block overlaps its neighbours, so that no sign is lost at a boundary.
	margin     = 3 * maxDistance
	maxWorkers = 4
)

// block is a piece of the log with its margins. It reports only the signs that start in own.
type block struct {
	raw []byte
	own span
	// offset and line are those of raw[0] in the log.
	offset int64
	line   int
}

// occurrence is the first place where a sign holds.
type occurrence struct {
	offset   int64
	evidence Evidence
}

// scan is one pass over a log, in blocks that workers search in parallel.
// It does not split the log into lines, so lines may have any length.
type scan struct {
	catalogue *Catalogue
	mutex     sync.Mutex
	seen      map[*Sign]occurrence
}

// read searches the whole log and returns how many lines it has.
func (s *scan) read(ctx context.Context, log io.Reader) (lines int, err error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	blocks, spare := make(chan block), make(chan []byte, workers+1)
	for range cap(spare) {
		spare <- nil
	}
	var group sync.WaitGroup
	defer group.Wait()
	defer close(blocks)
	for range workers {
		group.Go(func() { s.work(blocks, spare) })
	}
	return split(ctx, log, blocks, spare)
}

// split cuts the log into blocks, in buffers taken from spare.
func split(ctx context.Context, log io.Reader, blocks chan<- block, spare <-chan []byte) (lines int, err error) {
	var overlap []byte
	next := block{line: 1}
	for ctx.Err() == nil {
		buffer := <-spare
		if buffer == nil {
			buffer = make([]byte, blockSize)
		}
		kept := copy(buffer, overlap)
		n, err := io.ReadFull(log, buffer[kept:])
		b := next
		b.raw = buffer[:kept+n]
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			b.own.end = len(b.raw)
			lines = b.line + countLines(bytes.TrimSuffix(b.raw, []byte("\n")))
			blocks <- b
			return min(lines, int(b.offset)+len(b.raw)), nil
		}
		if err != nil {
			return 0, err
		}
		b.own.end = blockSize - margin
		passed := b.own.end - margin
		overlap = append(overlap[:0], b.raw[passed:]...)
		next = block{
			own:    span{start: margin},
			offset: b.offset + int64(passed),
			line:   b.line + countLines(b.raw[:passed]),
		}
		blocks <- b
	}
	return 0, context.Cause(ctx)
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

func (s *scan) work(blocks <-chan block, spare chan<- []byte) {
	var squeezed []byte
	found := make(hits, len(s.catalogue.index.phrases))
	for b := range blocks {
		if len(squeezed) < len(b.raw) {
			squeezed = make([]byte, len(b.raw))
		}
		s.search(b, squeezed, found)
		spare <- b.raw[:cap(b.raw)]
	}
}

func (s *scan) search(b block, squeezed []byte, found hits) {
	total, _ := squeeze(squeezed, b.raw)
	s.catalogue.index.search(squeezed[:total], found)
	// From here on only the positions matter, so squeezed can be overwritten.
	before, _ := squeeze(squeezed, b.raw[:b.own.start])
	after, _ := squeeze(squeezed, b.raw[b.own.end:])
	// Squeezing a margin alone can miscount by one line prefix, so neighbouring blocks overlap by that much.
	const slack = maxPrefixes * 2 * maxLabel
	own := span{before - slack, total - after + slack}
	for _, sign := range s.catalogue.signs {
		if at, ok := sign.first(found, own); ok && !s.seenBefore(sign, b.offset) {
			_, start := squeeze(squeezed[:at.start+1], b.raw)
			start--
			_, length := squeeze(squeezed[:at.end-at.start], b.raw[start:])
			s.record(sign, b, span{start, start + length})
		}
	}
}

func (s *scan) seenBefore(sign *Sign, offset int64) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	earlier, ok := s.seen[sign]
	return ok && earlier.offset < offset
}

func (s *scan) record(sign *Sign, b block, at span) {
	occurred := occurrence{
		offset:   b.offset + int64(at.start),
		evidence: Evidence{Line: b.line + countLines(b.raw[:at.start]), Text: excerpt(b.raw, at)},
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if earlier, ok := s.seen[sign]; !ok || occurred.offset < earlier.offset {
		s.seen[sign] = occurred
	}
}
