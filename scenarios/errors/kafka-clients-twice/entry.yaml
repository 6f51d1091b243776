title: kafka-clients is both in lib/ and in the job
error: "ClassCastException: cannot assign instance of org.apache.kafka.clients.consumer.OffsetResetStrategy"
cause: >-
  Flink loads a job's classes from the job's jar first, and those in lib/ with another class loader. With kafka-clients
  in both, an object of one copy meets a field or interface of the other, and to Java they are unrelated. Where that
  happens later, the message is "ByteArrayDeserializer is not an instance of
  org.apache.kafka.common.serialization.Deserializer".
fix: >-
  Keep one copy: mark kafka-clients as provided in the job's build, or take it out of lib/. Failing that, add
  org.apache.kafka. to classloader.parent-first-patterns.additional.
signs:
  - text:
      - Deserializer is not an instance of *kafka.common.serialization.Deserializer
      - JmxReporter is not an instance of *kafka.common.metrics
      - cannot assign instance of org.apache.kafka.clients
      - "loader constraint violation: * different type with name org/apache/kafka"
  # A serializer named where a deserializer belongs, or the reverse, is another mistake.
  - text: [Serializer is not an instance of *kafka.common.serialization.Serializer]
    unless: [Deserializer is not an instance]
    within: 1
