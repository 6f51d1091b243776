title: The connector was built for another version of Flink
error: "NoClassDefFoundError: org/apache/flink/api/connector/sink2/TwoPhaseCommittingSink"
cause: >-
  The connector calls classes and methods of Flink that this version does not have. Flink 2 removed many that the 1.x
  connectors use. A connector's version ends with the Flink version that it is for, as in 3.2.0-1.19.
fix: Replace the connector in every lib/, and in the job's build, with the release for your Flink version, and restart.
signs:
  - text:
      - "{NoSuchMethodError|NoSuchFieldError|AbstractMethodError}: *org.apache.flink"
      - "{NoClassDefFoundError|ClassNotFoundException}: org.apache.flink.{api|streaming.api|streaming.util|table.connector|table.factories|shaded|metrics|util}"
    near: ["flink.connector.kafka", "flink.streaming.connectors.kafka"]
    unless: ["NoSuchMethodError: {|void }org.apache.kafka"]
  - means: symptom
    text:
      - "{NoClassDefFoundError|ClassNotFoundException}: org.apache.flink.{api.connector.sink|streaming.api.functions.sink.SinkFunction|streaming.api.functions.source.SourceFunction|shaded.guava}"
      - "NoSuchMethodError: {|void }org.apache.flink.connector.base"
check: The version of a connector jar, Kafka's or another, does not end with the cluster's Flink version.
