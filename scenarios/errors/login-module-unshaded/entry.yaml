title: The login module's name lacks the shading prefix
error: No LoginModule found for org.apache.kafka.common.security.plain.PlainLoginModule
cause: >-
  The SQL connector jar (flink-sql-connector-kafka) carries Kafka's classes under the prefix
  org.apache.flink.kafka.shaded. The JAAS line names the login module as Kafka's documentation does, and no class of
  that name is in the jar.
fix: >-
  In 'properties.sasl.jaas.config', put org.apache.flink.kafka.shaded. before the module's name, or whichever prefix
  the Kafka frames of the stack trace have. Krb5LoginModule belongs to Java and never takes it.
check: The Kafka frames of the stack trace have a prefix, or lib/ holds flink-sql-connector-kafka.
signs:
  - text: &missing ["{No LoginModule found for|unable to find LoginModule class} org.apache.kafka.common.security"]
    near: [shaded.org.apache.kafka.common]
  # Unshaded Kafka frames mean that the name is right, and a class loader is at fault.
  - text: *missing
    near: [Could not execute SQL statement]
    unless: &frames [SaslChannelBuilder, authenticator.AbstractLogin, ClientUtils.createChannelBuilder, "at org.apache.kafka.{common|clients}"]
  - means: symptom
    text: *missing
    unless: *frames
