# Kerberos over TLS
version: 1
security: {protocol: SASL_SSL, mechanism: GSSAPI}
