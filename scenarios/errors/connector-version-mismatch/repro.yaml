lab: {preset: plaintext}
change: lib/ has the connector for Flink 1.19 in place of this version's.
break:
  steps:
    - change:
        remove: [lib/flink-sql-connector-kafka-*.jar]
        add: ["org.apache.flink:flink-sql-connector-kafka:3.2.0-1.19"]
