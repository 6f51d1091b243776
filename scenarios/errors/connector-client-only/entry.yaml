title: The connector is in the SQL client but not on the cluster
error: "ClassNotFoundException: org.apache.flink.connector.kafka.source.KafkaSource"
cause: >-
  The client planned the job with the jar in its own lib/. Jars in lib/ are not sent with a job, so the jobmanager or a
  taskmanager cannot load the connector's classes. A jar added to a running cluster counts only after a restart.
fix: Put the same connector jar in lib/ of the jobmanager and every taskmanager, and restart them.
signs:
  - text:
      - "{ClassNotFoundException|Cannot load user class|NoClassDefFoundError}: org.apache.flink.{connector.kafka|streaming.connectors.kafka}"
      - "ClassNotFoundException: org.apache.flink.kafka.shaded.org.apache.kafka.clients"
