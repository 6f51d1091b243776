version: 1
title: JSON and its metadata over SASL/PLAIN, on Flink 1.18.0 and Kafka 3.3.1
lab:
  preset: sasl-plain
  flink: {version: 1.18.0, taskmanagers: 1, slots: 32, connector: sql}
  kafka:
    version: 3.3.1
    topics:
      - {name: snapshots, partitions: 2}
      - snapshot-index
steps:
  - name: Send camera snapshots, each with its partition and timestamp
    produce: {topic: snapshots, file: snapshots.jsonl, envelope: true}
  - name: Define the tables
    sql: {file: tables.sql}
  - name: The metadata columns show each record's timestamp, partition and offset
    query:
      sql: SELECT CAST(event_time AS STRING), `partition`, `offset`, imageName FROM snapshots
      within: 3m # the first query also warms the cluster up
      rows:
        - ["2023-11-20 08:15:30.125", 0, 0, gate-0001.jpg]
        - ["2023-11-20 08:15:31.256", 1, 0, yard-0001.jpg]
        - ["2023-11-20 08:16:02.999", 0, 1, gate-0002.jpg]
  - name: Copy every column to another topic
    sql: INSERT INTO snapshot_index SELECT * FROM snapshots
  - name: Every field arrives as it was sent
    expect: {topic: snapshot-index, file: expected.jsonl}
