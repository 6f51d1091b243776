title: Kerberos is in use and has no service name
error: No serviceName defined in either JAAS or Kafka config
cause: >-
  A Kerberos client must know the first part of the brokers' principal, and has no default for it. GSSAPI is also the
  default mechanism, so a client meant for PLAIN or SCRAM gives this error when sasl.mechanism is missing or misspelt.
fix: >-
  For Kerberos, set 'properties.sasl.kerberos.service.name', usually to kafka. Otherwise set
  'properties.sasl.mechanism'.
signs:
  - text: [No serviceName defined]
