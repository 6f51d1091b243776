# TLS with client certificates
version: 1
security: {protocol: SSL}
