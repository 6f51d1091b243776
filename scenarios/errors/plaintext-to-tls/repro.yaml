lab: {preset: sasl-ssl, kafka: {hosts: ["mq.corp.example:9093"]}}
change: The tables have no security protocol.
break:
  drop: [properties.security.protocol]
quickClient: true
