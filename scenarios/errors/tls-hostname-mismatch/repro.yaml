lab: {preset: sasl-ssl, kafka: {hosts: ["mq.corp.example:9093"]}}
change: The tables dial the broker by a name that its certificate lacks.
break:
  replace:
    # host1 is the service that answers to mq.corp.example.
    - {old: "kafka1:9092", new: "host1:9093"}
