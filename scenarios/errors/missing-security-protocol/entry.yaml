title: The client speaks plain text to a SASL listener
error: Timed out waiting for a node assignment
cause: >-
  Without security.protocol the Kafka client does not log in. The broker expects a SASL handshake, gets a metadata
  request and closes the connection. The client is told nothing, so it retries until its timeout. A Kerberos login in
  Flink's configuration does not turn SASL on.
fix: >-
  Set 'properties.security.protocol' (SASL_PLAINTEXT or SASL_SSL) on the table, with the mechanism and its login:
  for Kerberos, 'properties.sasl.kerberos.service.name'.
check: >-
  The client's settings show security.protocol = PLAINTEXT, and a recent broker logs "Unexpected Kafka request of type
  METADATA during SASL handshake".
shares: [timeout, disconnect]
signs:
  - text:
      - Unexpected Kafka request of type * during SASL handshake
      - broker might require SASL authentication
  # Old brokers log nothing. Only a SASL listener answers API_VERSIONS and then hangs up on METADATA.
  - text: [Cancelled in-flight METADATA request with correlation id * due to node -# being disconnected]
    near: [security.protocol = PLAINTEXT]
    unless: [could not be established, due to request timeout]
    within: 8000
  - means: hint
    text: [Cancelled in-flight METADATA request]
  - means: against
    text: [security.protocol = SASL_, Connection to node -# * could not be established]
