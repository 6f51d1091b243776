# User and password through SASL/PLAIN
version: 1
security: {protocol: SASL_PLAINTEXT, mechanism: PLAIN}
