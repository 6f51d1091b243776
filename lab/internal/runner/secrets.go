package runner

import (
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
)

// secretsOf learns the secrets of all the steps before the first runs, since any step may repeat one of another.
func secretsOf(steps []Step) *sqltext.Secrets {
	var lab spec.Lab
	var values []string
	for _, step := range steps {
		named := step.verb().inputs()
		for _, statement := range named.statements {
			values = append(values, sqltext.ValuesInSQL(statement.Text)...)
			values = append(values, sqltext.Supplied(statement.Text)...)
		}
		values = append(values, sqltext.ValuesInArguments(named.args)...)
		values = append(values, named.secrets...)
		for _, topic := range named.topics {
			lab.Kafka.Topics = append(lab.Kafka.Topics, spec.Topic{Name: topic})
		}
	}
	secrets := mask.NewSecrets(lab)
	secrets.Learn(values...)
	return secrets
}

// secrets returns those of the scenario's steps.
func (r *Result) secrets() *sqltext.Secrets {
	for _, step := range r.Steps {
		if step.secrets != nil {
			return step.secrets
		}
	}
	return nil
}
