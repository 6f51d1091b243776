# SASL/PLAIN over TLS
version: 1
security: {protocol: SASL_SSL, mechanism: PLAIN}
