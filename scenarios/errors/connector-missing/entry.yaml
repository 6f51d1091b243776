title: The Kafka connector is not on the class path
error: Could not find any factory for identifier 'kafka'
cause: >-
  Flink ships without the Kafka connector, and the process that plans the SQL has no jar with it. In a job's own fat jar,
  the connector can be present and still not be found, if the build overwrote its META-INF/services file.
fix: >-
  Put the flink-sql-connector-kafka jar for your Flink version in lib/ of the SQL client, the jobmanager and every
  taskmanager, and restart them. In a fat jar, merge the service files with Maven's ServicesResourceTransformer.
signs:
  - text: ["Could not find any factory for identifier {kafka|upsert-kafka}"]
