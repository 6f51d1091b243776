title: The broker's certificate lacks the name that the client dials
error: No subject alternative DNS name matching
cause: >-
  The certificate is trusted, but the host name or address that the client used is not among its subject alternative
  names. The bootstrap name and each advertised name are checked.
fix: >-
  Dial a name that the certificate has, or issue it again with this one. An empty ssl.endpoint.identification.algorithm
  turns the check off, and with it the protection against an impostor.
check: The client's stack trace ends in "No subject alternative" or "No name matching", on a connection to Kafka.
shares: [handshake]
signs:
  - text: &mismatch ["No subject alternative {DNS name matching|names matching|names present}", "No name matching * found", "x509: certificate is valid for * not"]
    near: [apache.kafka, SslAuthenticationException, SSL handshake failed, Connection to node, "kafka: client"]
  - means: symptom
    text: *mismatch
    unless: [HttpsURLConnection, HttpsClient, org.apache.http, net.http.HttpClient, okhttp3.internal, SQLException, jndi.ldap, schemaregistry, Get https, elasticsearch]
