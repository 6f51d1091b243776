version: 1
title: Which of a table's four Kerberos options matter
lab:
  preset: kerberos
  flink: {version: 1.17.1, connector: thin}
  kafka: {version: 1.1.1, topics: [demo]}
steps:
  - produce: {topic: demo, records: ["kettle,1001"]}
  - name: Define a table with no security options
    sql: |
      CREATE TABLE bare (name STRING, item_id BIGINT) WITH (
        'connector' = 'kafka',
        'topic' = 'demo',
        'scan.startup.mode' = 'earliest-offset',
        'format' = 'csv',
        'properties.bootstrap.servers' = 'kafka1:9092'
      )

  # The failures come first: a running job's login is shared, and can hide a broken one.
  - name: Without the service name, the client cannot be made
    error:
      contains: No serviceName defined in either JAAS or Kafka config
      sql: |
        SELECT * FROM bare /*+ OPTIONS(
          'properties.security.protocol' = 'SASL_PLAINTEXT',
          'properties.sasl.mechanism' = 'GSSAPI',
          'properties.kerberos.domain.name' = 'LAB.TEST') */
  - name: Without the protocol, the broker never answers
    note: The two timeouts only shorten the wait, which is 60 s by default.
    error:
      contains: Timed out waiting for a node assignment
      sql: |
        SELECT * FROM bare /*+ OPTIONS(
          'properties.sasl.mechanism' = 'GSSAPI',
          'properties.sasl.kerberos.service.name' = 'kafka',
          'properties.kerberos.domain.name' = 'LAB.TEST',
          'properties.default.api.timeout.ms' = '5000',
          'properties.request.timeout.ms' = '3000') */
  - name: The protocol and the service name are enough
    query:
      sql: |
        SELECT * FROM bare /*+ OPTIONS(
          'properties.security.protocol' = 'SASL_PLAINTEXT',
          'properties.sasl.kerberos.service.name' = 'kafka') */
      rows: [[kettle, 1001]]
  - name: Even a wrong domain name changes nothing
    query:
      sql: |
        SELECT * FROM bare /*+ OPTIONS(
          'properties.security.protocol' = 'SASL_PLAINTEXT',
          'properties.sasl.kerberos.service.name' = 'kafka',
          'properties.kerberos.domain.name' = 'NOWHERE.INVALID') */
      rows: [[kettle, 1001]]
