package runner

import (
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/stack"
)

// kafkaConnection connects on first use, because some steps run while Kafka is down.
type kafkaConnection struct {
	lab    *stack.Lab
	client *kafka.Client
}

func (k *kafkaConnection) connect() (_ *kafka.Client, err error) {
	if k.client == nil {
		k.client, err = k.lab.Kafka()
	}
	return k.client, err
}

func (k *kafkaConnection) close() {
	if k.client != nil {
		k.client.Close()
	}
}
