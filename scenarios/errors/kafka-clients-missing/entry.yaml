title: The thin connector jar is there without kafka-clients
error: "ClassNotFoundException: org.apache.kafka.clients.consumer.OffsetResetStrategy"
cause: >-
  flink-connector-kafka holds only Flink's side of the connector, and needs Kafka's own client library beside it.
  The SQL jar, flink-sql-connector-kafka, has both, but with Kafka's classes under other names.
fix: >-
  Add the kafka-clients version that the connector was built with to every lib/ and restart, or, for SQL, use
  flink-sql-connector-kafka in place of the thin jar.
signs:
  - text: ["{ClassNotFoundException|NoClassDefFoundError}: {|L}org.apache.kafka.{clients|common}"]
    unless: [No LoginModule found, unable to find LoginModule]
