title: The connector is in the SQL client but not on the cluster
# The jobmanager loads the source and the sink at the same time, so either class can be the one in the message.
error: "ClassNotFoundException: org.apache.flink.connector.kafka"
cause: >-
  The client planned the job with the jar in its own lib/. Jars in lib/ are not sent with a job, so the jobmanager or a
  taskmanager cannot load the connector's classes. A jar added to a running cluster counts only after a restart.
fix: Put the same connector jar in lib/ of the jobmanager and every taskmanager, and restart them.
check: The job is planned and submitted, and the error is in the jobmanager's or a taskmanager's log.
signs:
  - text: ["Cannot load user class: org.apache.flink.{connector.kafka|streaming.connectors.kafka}"]
  - text: &missing ["ClassNotFoundException: org.apache.flink.{connector.kafka|streaming.connectors.kafka|kafka.shaded.org.apache.kafka.clients}"]
    near: [InstantiationUtil, JobInitializationException, Could not start the JobMaster, Cannot instantiate the coordinator, Could not execute SQL statement]
    unless: ["NoClassDefFoundError: org.apache.flink"]
  - means: symptom
    text: *missing
