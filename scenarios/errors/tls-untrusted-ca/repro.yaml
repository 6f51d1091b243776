lab: {preset: sasl-ssl, kafka: {hosts: ["mq.corp.example:9093"]}}
change: The tables have no trust store.
break:
  drop: [ssl.truststore]
