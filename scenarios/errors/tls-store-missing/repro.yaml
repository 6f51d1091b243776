lab: {preset: sasl-ssl, kafka: {hosts: ["mq.corp.example:9093"]}}
change: The taskmanager has no trust store file.
break:
  steps:
    - change: {services: [taskmanager1], remove: [secrets/truststore.p12]}
