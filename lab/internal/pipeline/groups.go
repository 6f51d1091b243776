package pipeline

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// offsetsLimit outlasts the ten seconds for which an idle consumer may put a commit off.
const offsetsLimit = 15 * time.Second

var offsetMetric = regexp.MustCompile(`\.KafkaSourceReader\.topic\..*\.(current|committed)Offset$`)

// AwaitGroupOffsets waits, after a checkpoint, until the sources have stored their offsets in their consumer
// groups. Flink does that in the background. It returns a note about each job that has not done so in time.
func (p *Pipeline) AwaitGroupOffsets(ctx context.Context) (notes []string) {
	w := p.newWaiter(Goal{Within: offsetsLimit})
	for _, job := range p.Jobs {
		for _, s := range job.sources {
			if job.endless() || !job.AtRest() || s.table.IsKafka() && s.table["properties.group.id"] == "" {
				continue
			}
			if w.until(ctx, func(ctx context.Context) error { return w.checkCommitted(ctx, job, s) }) != nil {
				notes = append(notes, fmt.Sprintf("Job %s has not stored its offsets in a consumer group.", job.name))
			}
		}
	}
	return notes
}

func (w *waiter) checkCommitted(ctx context.Context, job *Job, s *source) error {
	metrics, err := w.Cluster.Metrics().OfVertex(ctx, job.ID, s.vertex, offsetMetric.MatchString)
	for name, current := range metrics {
		if prefix, found := strings.CutSuffix(name, "currentOffset"); found && current >= 0 && metrics[prefix+"committedOffset"] <= current {
			return fmt.Errorf("%s is not committed", name)
		}
	}
	return err
}
