# Kerberos (GSSAPI) with an MIT KDC
version: 1
security: {protocol: SASL_PLAINTEXT, mechanism: GSSAPI}
