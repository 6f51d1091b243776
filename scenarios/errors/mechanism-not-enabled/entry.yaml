title: The listener does not offer the client's SASL mechanism
error: "UnsupportedSaslMechanismException: Client SASL mechanism 'SCRAM-SHA-256' not enabled in the server"
cause: >-
  Each listener has its own list of SASL mechanisms, and the client asked for one that is not on it. The message
  ends with those that are.
fix: >-
  Set 'properties.sasl.mechanism' to one of the enabled mechanisms, with the login module that goes with it, or add
  the mechanism to the broker's sasl.enabled.mechanisms.
signs:
  - text:
      - UnsupportedSaslMechanism
      - Client SASL mechanism * not enabled in the server
      - Unsupported SASL mechanism
      - does not support the requested SASL mechanism
    unless: ["mechanisms are []", "supported mechanisms: (n/a)"]
    within: 200
