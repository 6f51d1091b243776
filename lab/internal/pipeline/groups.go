package pipeline

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// offsetsLimit is longer than the ten seconds by which an idle consumer may delay a commit.
const offsetsLimit = 15 * time.Second

var offsetMetric = regexp.MustCompile(`\.KafkaSourceReader\.topic\..*\.(current|committed)Offset$`)

// AwaitGroupOffsets waits, after a checkpoint, until the sources have stored their offsets in their consumer
// groups. Flink does that in the background. It returns a note about each job that has not done so in time.
func (p *Pipeline) AwaitGroupOffsets(ctx context.Context) (notes []string) {
	w := p.newWaiter(Goal{Within: offsetsLimit})
	for _, job := range p.Jobs {
		for _, s := range job.sources {
			hasNoGroup := s.table.IsKafka() && s.table["properties.group.id"] == ""
			if job.endless() || !job.AtRest() || hasNoGroup {
				continue
			}
			err := w.until(ctx, func(ctx context.Context) error { return w.checkCommitted(ctx, job, s) })
			if err != nil {
				notes = append(notes, fmt.Sprintf("Job %s has not stored its offsets in a consumer group.", job.name))
			}
		}
	}
	return notes
}

func (w *waiter) checkCommitted(ctx context.Context, job *Job, s *source) error {
	metrics, err := w.Cluster.Metrics().OfVertex(ctx, job.ID, s.vertex, offsetMetric.MatchString)
	for name, current := range metrics {
		prefix, found := strings.CutSuffix(name, "currentOffset")
		if found && current >= 0 && metrics[prefix+"committedOffset"] <= current {
			return fmt.Errorf("%s is not committed", name)
		}
	}
	return err
}
