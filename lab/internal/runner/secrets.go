package runner

import (
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
)

// secretsOf learns the secrets of all the steps before the first is taken, since any step may repeat one of another.
func secretsOf(steps []Step) *sqltext.Secrets {
	var named spec.Lab
	var values []string
	for _, step := range steps {
		values = append(values, secretValues(step)...)
		if step.Produce != nil {
			named.Kafka.Topics = append(named.Kafka.Topics, spec.Topic{Name: step.Produce.Topic})
		}
		if step.Expect != nil {
			named.Kafka.Topics = append(named.Kafka.Topics, spec.Topic{Name: step.Expect.Topic})
		}
	}
	secrets := mask.NewSecrets(named)
	secrets.Learn(values...)
	return secrets
}

func secretValues(step Step) (values []string) {
	switch {
	case step.SQL != nil:
		return secretsOfScript(step.SQL.Script)
	case step.Query != nil:
		return secretsOfScript(step.Query.SQL)
	case step.Submit != nil:
		return sqltext.ValuesInArguments(step.Submit.Args)
	case step.Error != nil:
		return secretValues(Step{SQL: step.Error.SQL, Submit: step.Error.Submit})
	case step.Exec != nil:
		return sqltext.ValuesIn(step.Exec.Run)
	case step.Change != nil:
		for name, value := range step.Change.Config {
			if value != nil {
				values = append(values, sqltext.ValuesInOption(name, *value)...)
			}
		}
		for _, text := range step.Change.Write {
			values = append(values, sqltext.ValuesIn(text)...)
		}
	}
	return values
}

func secretsOfScript(script Script) (values []string) {
	for _, statement := range script.Statements {
		values = append(append(values, sqltext.ValuesInSQL(statement.Text)...), sqltext.Supplied(statement.Text)...)
	}
	return values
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
