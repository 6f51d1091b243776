lab: {preset: plaintext}
change: No lib/ has the connector's jar.
break:
  steps:
    - change: {remove: [lib/flink-sql-connector-kafka-*.jar]}
