title: The broker refuses the user name or password
error: "SaslAuthenticationException: Authentication failed: Invalid username or password"
cause: >-
  The connection and the mechanism are right, and the broker does not accept the credentials. It gives the same
  answer for an unknown user. SCRAM keeps a credential for each mechanism, so a user made for SCRAM-SHA-256 is unknown
  to SCRAM-SHA-512.
fix: Correct the user name and password in 'properties.sasl.jaas.config', or create that user on the broker.
check: The mechanism is PLAIN or SCRAM, and the same credentials fail in another client.
signs:
  - text:
      - "Authentication failed: Invalid username or password"
      - "due to invalid credentials with SASL mechanism {PLAIN|SCRAM}"
  - means: symptom
    text: ["SaslAuthenticationException: Authentication failed", "SASL authentication error: Authentication failed", SASL Authentication failed]
    unless: [mechanism GSSAPI, mechanism OAUTHBEARER, AWS_MSK_IAM, GSSException, Access denied, zookeeper]
    within: 400
