lab: {preset: kerberos, flink: {version: 1.17.1, connector: thin}, kafka: {version: 1.1.1}}
change: The tables have no security protocol and no SASL options.
break:
  drop: [properties.security.protocol, properties.sasl.]
quickClient: true
