title: The Kafka connector is not on the class path
error: Could not find any factory for identifier 'kafka'
cause: >-
  Flink ships without the Kafka connector, and the process that plans the SQL has no jar with it. In a job's own fat jar,
  the connector can be present and still not be found, if the build overwrote its META-INF/services file.
fix: >-
  Put the flink-sql-connector-kafka jar for your Flink version in lib/ of the SQL client, the jobmanager and every
  taskmanager, and restart them. In a fat jar, merge the service files with Maven's ServicesResourceTransformer.
check: The error comes before any job is submitted, and neither lib/ nor the job's jar has the connector.
signs:
  - text: ["Could not find any factory for identifier {kafka|upsert-kafka}"]
  - text: ["Could not found the Java class org.apache.flink.{connector.kafka|streaming.connectors.kafka}"]
  - text: ["connector.type expects 'filesystem', but is 'kafka'"]
  - means: symptom
    text: ["Cannot discover a connector using option 'connector'='{kafka|upsert-kafka}'"]
    unless: [Multiple factories for identifier, Unable to load service provider, Could not load service provider]
    within: 8000
  - means: symptom
    text: ["{ClassNotFoundException|NoClassDefFoundError}: org.apache.flink.{connector.kafka|streaming.connectors.kafka}"]
  - means: hint
    text: ["NoClassDefFoundError: org.apache.flink.{connector.kafka|streaming.connectors.kafka}"]
    near: [PackagedProgram, Exception in thread main, LauncherHelper]
