version: 1
title: CSV and its metadata under Kerberos, on Flink 1.17.1 and three Kafka 1.1.1 brokers
lab:
  preset: kerberos
  flink:
    version: 1.17.1
    connector: thin
    # lab adds the keytab's path.
    config:
      security.kerberos.login.principal: flink
      security.kerberos.login.use-ticket-cache: true
      security.kerberos.login.contexts: Client,KafkaClient
  kafka:
    version: 1.1.1
    brokers: 3
    topics:
      - {name: demo, partitions: 3}
      - demo-copy
steps:
  - name: Send CSV lines to a partition on each broker
    produce: {topic: demo, file: demo.jsonl, envelope: true}
  - name: Define the tables
    sql: {file: tables.sql}
  - name: VIRTUAL metadata columns can be selected
    query:
      sql: SELECT name, item_id, CAST(ts AS STRING), topic, `partition`, `offset` FROM demo
      within: 3m # the first query also warms the cluster up
      rows:
        - [kettle, 1001, "2023-08-01 09:00:00.001", demo, 0, 0]
        - [茶壶, 1002, "2023-08-01 09:00:01.250", demo, 1, 0]
        - ["cup, large", 9007199254740993, "2023-08-01 09:00:02.500", demo, 2, 0]
        - [saucer, 1004, "2023-08-01 09:00:03.999", demo, 0, 1]
  - name: An insert leaves the VIRTUAL columns out
    sql: INSERT INTO demo_copy SELECT name, item_id, ts FROM demo
  - name: The copies have the same fields and timestamps
    expect: {topic: demo-copy, file: expected.jsonl, envelope: true, format: csv}
