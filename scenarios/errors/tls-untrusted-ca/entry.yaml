title: The client does not trust the broker's certificate
error: PKIX path building failed
cause: >-
  The broker's certificate is signed by an authority that is not in the client's trust store. With no trust store
  set, Java trusts only the public authorities.
fix: >-
  Set 'properties.ssl.truststore.location', with its type and password, to a store that holds the authority's
  certificate, at the same path in every Flink container.
check: The client's stack trace ends in "PKIX path building failed", on a connection to Kafka.
shares: [timeout, handshake]
signs:
  - text: &untrusted [PKIX path building failed, unable to find valid certification path, certificate verify failed, certificate signed by unknown authority]
    near: [apache.kafka, SslAuthenticationException, SSL handshake failed, Connection to node, "kafka: client", kafka.conn]
  - text: [broker certificate could not be verified]
  - means: symptom
    text: *untrusted
    unless: [Could not transfer artifact, "https://repo", HttpsURLConnection, HttpsClient, org.apache.http, net.http.HttpClient, okhttp3.internal, SQLException, SQLServerException, jndi.ldap, schemaregistry, urllib3.exceptions, HTTPSConnectionPool, Get https, org.gradle, elasticsearch]
  - means: against
    text: [security.protocol = PLAINTEXT, security.protocol = SASL_PLAINTEXT, Connection to node -# * could not be established]
