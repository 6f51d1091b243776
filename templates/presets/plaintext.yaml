# No login and no encryption
version: 1
security: {protocol: PLAINTEXT}
