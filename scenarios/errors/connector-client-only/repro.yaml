lab: {preset: plaintext}
change: Only the SQL client's lib/ has the connector's jar.
break:
  steps:
    - change: {services: [jobmanager, taskmanagers], remove: [lib/flink-sql-connector-kafka-*.jar]}
