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
	lostContact = `Timeout|[Tt]imed out|UnknownHost|ConnectException|NoRouteToHost|SocketException|ClosedChannel|` +
		`Unreachable|Connection (reset|refused)|[Cc]heckpoint|`
	// A job that comes back from a crash meets its own earlier transactions.
	kafkaTrouble = `\.kafka\.(common|clients)\.`
)

var (
	flinkSigns = regexp.MustCompile(lostContact + kafkaTrouble + `|[Hh]eartbeat|TaskManager|TaskExecutor|JobManager|` +
		`ResourceManager|NoResourceAvailable|\b[Ss]lot|TransportException|Partition\w+Exception|FlinkExpectedException`)
	kafkaSigns    = regexp.MustCompile(lostContact + kafkaTrouble)
	kerberosSigns = regexp.MustCompile(lostContact + `Krb|Kerberos|GSS|Login|Sasl|Authentication|Checksum failed`)
	aclSigns      = regexp.MustCompile(`Authorization|[Cc]heckpoint`)
)

// signsOf returns the root causes that stopping a service can give a job, or nil if it gives none.
func signsOf(service *model.Service) *regexp.Regexp {
	switch {
	case service == nil || service.Name == spec.SQLClient || service.Kind == model.KindForwarder:
		return nil
	case service.Kind == model.KindKDC:
		return kerberosSigns
	case service.Kind == model.KindKafka || service.Kind == model.KindZooKeeper:
		return kafkaSigns
	case service.Kind == model.KindFlink:
		return flinkSigns
	}
	pattern := strings.TrimSuffix(lostContact, "|")
	for _, text := range service.OutageErrors {
		pattern += "|" + regexp.QuoteMeta(text)
	}
	return regexp.MustCompile(pattern)
}

// excuses says which of a job's exceptions the faults account for. Times are those of the
// exceptions themselves, so the engine's clock does not matter.
type excuses struct {
	// signs holds the root causes of the faults since the job was last found at rest.
	signs []*regexp.Regexp
	// judged is the newest exception from before then, and undone the newest from before the last fault step.
	judged, undone int64
}

func (e *excuses) open(signs ...*regexp.Regexp) {
	for _, sign := range signs {
		if sign != nil && !slices.Contains(e.signs, sign) {
			e.signs = append(e.signs, sign)
		}
	}
}

// close ends the excuses once a job has shown that it has recovered. Failures are newest first.
func (e *excuses) close(failures []*flink.Failure) {
	e.signs = nil
	if len(failures) > 0 {
		e.judged = failures[0].Time
	}
}

// fatal returns the exception, if any, that fails the scenario. Failures are newest first.
func (e *excuses) fatal(
	state flink.Job, failures []*flink.Failure, accounted func(*flink.Failure) bool, faultInForce bool,
) *flink.Failure {
	attempts := 0
	for i, failure := range failures {
		switch {
		case failure.Time <= e.judged || accounted(failure):
		case i == 0 && state.State == flink.Failed || !e.covers(failure):
			return failure
		case failure.Time > e.undone && !faultInForce:
			attempts++
		}
	}
	if attempts > recoveryAttempts {
		return failures[0]
	}
	return nil
}

func (e *excuses) covers(failure *flink.Failure) bool {
	root := failure.Trace
	if at := strings.LastIndex(root, "\nCaused by: "); at >= 0 {
		root = root[at+1:]
	}
	root, _, _ = strings.Cut(root, "\n\tat ")
	return slices.ContainsFunc(e.signs, func(sign *regexp.Regexp) bool { return sign.MatchString(root) })
}
