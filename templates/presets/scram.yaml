# User and password through SASL/SCRAM-SHA-512
version: 1
security: {protocol: SASL_PLAINTEXT, mechanism: SCRAM-SHA-512}
