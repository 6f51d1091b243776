title: The client speaks plain text to a TLS listener
error: Timed out waiting for a node assignment
cause: >-
  Without security.protocol the client sends a plain request, and the broker answers with a TLS alert. The client reads
  the alert's first bytes as the length of a reply, about 350 MB. It then times out or, with a small heap, runs out of memory.
fix: Set 'properties.security.protocol' to SSL or SASL_SSL, with the trust store, or use the port of a plain listener.
check: >-
  The broker logs "SSL handshake failed" for the client's address, and the client's settings show a security.protocol
  without SSL.
shares: [timeout, disconnect]
signs:
  - text: ["Invalid receive (size = {352518912|352518400|352518656})", "Invalid response size {352518912|352518400|352518656}"]
  - text: [Unrecognized SSL message plaintext connection]
    near: [apache.kafka]
  - text: ["OutOfMemoryError: Java heap space"]
    near: [NetworkReceive.readFrom]
    unless: [kafka.network.Processor, SaslClientAuthenticator]
    within: 1200
  - means: symptom
    text: [Failed authentication with * SSL handshake failed]
  - means: hint
    text: [Failed authentication with * SSL handshake failed, Cancelled in-flight API_VERSIONS request, connecting to a SSL listener]
  - means: against
    text: [security.protocol = SSL, security.protocol = SASL_SSL, Connection to node -# * could not be established]
