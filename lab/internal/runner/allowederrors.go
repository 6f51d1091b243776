package runner

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
)

// recoveryAttempts is how often a job may throw, once every fault has been undone,
// before it counts as unable to recover.
const recoveryAttempts = 5

// The root causes that each kind of fault can give a job.
const (
	networkErrors = `Timeout|[Tt]imed out|UnknownHost|ConnectException|NoRouteToHost|SocketException|ClosedChannel|` +
		`Unreachable|Connection (reset|refused)|[Cc]heckpoint|`
	// A job that comes back from a crash meets its own earlier transactions.
	kafkaErrors = `\.kafka\.(common|clients)\.`
	flinkErrors = `|[Hh]eartbeat|TaskManager|TaskExecutor|JobManager|ResourceManager|NoResourceAvailable|` +
		`\b[Ss]lot|TransportException|Partition\w+Exception|FlinkExpectedException`
)

var (
	flinkCauses    = regexp.MustCompile(networkErrors + kafkaErrors + flinkErrors)
	kafkaCauses    = regexp.MustCompile(networkErrors + kafkaErrors)
	kerberosCauses = regexp.MustCompile(networkErrors + `Krb|Kerberos|GSS|Login|Sasl|Authentication|Checksum failed`)
	aclCauses      = regexp.MustCompile(`Authorization|[Cc]heckpoint`)
)

// causesOf returns the root causes that stopping a service can give a job, or nil if it gives none.
func causesOf(service *model.Service) *regexp.Regexp {
	switch {
	case service == nil || service.Name == spec.SQLClient || service.Kind == model.KindForwarder:
		return nil
	case service.Kind == model.KindKDC:
		return kerberosCauses
	case service.Kind == model.KindKafka || service.Kind == model.KindZooKeeper:
		return kafkaCauses
	case service.Kind == model.KindFlink:
		return flinkCauses
	}
	pattern := strings.TrimSuffix(networkErrors, "|")
	for _, text := range service.OutageErrors {
		pattern += "|" + regexp.QuoteMeta(text)
	}
	return regexp.MustCompile(pattern)
}

// allowedErrors says which of a job's exceptions the faults account for. Times are those of the
// exceptions themselves, so the engine's clock does not matter.
type allowedErrors struct {
	// causes holds the root causes of the faults since the job was last found at rest.
	causes []*regexp.Regexp
	// beforeRest is the time of the newest exception from before then.
	// beforeFault is that of the newest one from before the end of the last fault step.
	beforeRest, beforeFault int64
}

func (e *allowedErrors) add(causes ...*regexp.Regexp) {
	for _, cause := range causes {
		if cause != nil && !slices.Contains(e.causes, cause) {
			e.causes = append(e.causes, cause)
		}
	}
}

// reset allows no more errors, once a job has shown that it has recovered. Failures are newest first.
func (e *allowedErrors) reset(failures []*flink.Failure) {
	e.causes = nil
	if len(failures) > 0 {
		e.beforeRest = failures[0].Time
	}
}

// fatal returns the exception, if any, that fails the scenario. Failures are newest first.
func (e *allowedErrors) fatal(
	state flink.Job, failures []*flink.Failure, accounted func(*flink.Failure) bool, faultInForce bool,
) *flink.Failure {
	attempts := 0
	for i, failure := range failures {
		switch {
		case failure.Time <= e.beforeRest || accounted(failure):
		case i == 0 && state.State == flink.Failed || !e.explains(failure):
			return failure
		case failure.Time > e.beforeFault && !faultInForce:
			attempts++
		}
	}
	if attempts > recoveryAttempts {
		return failures[0]
	}
	return nil
}

func (e *allowedErrors) explains(failure *flink.Failure) bool {
	root := failure.Trace
	if at := strings.LastIndex(root, "\nCaused by: "); at >= 0 {
		root = root[at+1:]
	}
	root, _, _ = strings.Cut(root, "\n\tat ")
	return slices.ContainsFunc(e.causes, func(cause *regexp.Regexp) bool { return cause.MatchString(root) })
}
