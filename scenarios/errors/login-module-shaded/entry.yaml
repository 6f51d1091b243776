title: The login module's name has a shading prefix that the jars lack
error: No LoginModule found for org.apache.flink.kafka.shaded.org.apache.kafka.common.security.plain.PlainLoginModule
cause: >-
  Only the SQL connector jar moves Kafka's classes under org.apache.flink.kafka.shaded. With the thin
  flink-connector-kafka and kafka-clients, in lib/ or in the job's jar, they keep their own names. Java's
  Krb5LoginModule is never shaded.
fix: Remove the prefix org.apache.flink.kafka.shaded. from the module's name in 'properties.sasl.jaas.config'.
signs:
  - text: &missing ["{No LoginModule found for|unable to find LoginModule class} {org.apache.flink.kafka.shaded|kafkashaded|org.apache.flink.cdc.connectors.shaded|com.ververica.cdc.connectors.shaded}"]
    near: ["at org.apache.kafka.{common|clients}"]
  - text: *missing
    unless: [shaded.org.apache.kafka.common.security.authenticator]
  - text: ["{No LoginModule found for|unable to find LoginModule class} org.apache.flink.kafka.shaded.com.sun"]
