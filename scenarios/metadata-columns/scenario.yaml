version: 1
title: Keys, headers, timestamps and VIRTUAL metadata columns, read and written
lab:
  kafka:
    topics:
      - {name: readings, partitions: 2}
      - readings-copy
steps:
  - produce:
      topic: readings
      envelope: true
      records:
        - {partition: 1, key: boiler, headers: {unit: C}, timestamp: "2024-03-01T12:00:00.125Z", value: {level: 81}}
        - {partition: 0, key: tank, headers: {unit: cm}, timestamp: "2024-03-01T12:00:01.250Z", value: {level: 140}}
        - {partition: 1, key: boiler, headers: {unit: C}, timestamp: "2024-03-01T12:00:02.375Z", value: {level: 83}}
  - name: Define the tables
    sql: |
      CREATE TABLE readings (
        sensor STRING,
        level INT,
        headers MAP<STRING, BYTES> METADATA,
        sent TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
        topic STRING METADATA VIRTUAL,
        `partition` INT METADATA VIRTUAL,
        `offset` BIGINT METADATA VIRTUAL
      ) WITH (
        'connector' = 'kafka', 'topic' = 'readings', 'scan.startup.mode' = 'earliest-offset',
        'key.format' = 'raw', 'key.fields' = 'sensor',
        'value.format' = 'json', 'value.fields-include' = 'EXCEPT_KEY', ${kafka}
      );
      CREATE TABLE readings_copy WITH ('topic' = 'readings-copy') LIKE readings;

  - name: Every column can be selected, VIRTUAL or not
    query:
      sql: |
        SELECT sensor, level, DECODE(headers['unit'], 'UTF-8'), CAST(sent AS STRING), topic, `partition`, `offset`
        FROM readings
      rows:
        - [boiler, 81, C, "2024-03-01 12:00:00.125", readings, 1, 0]
        - [tank, 140, cm, "2024-03-01 12:00:01.250", readings, 0, 0]
        - [boiler, 83, C, "2024-03-01 12:00:02.375", readings, 1, 1]

  - name: Kafka chooses the offset, so a table that is written to must have it VIRTUAL
    error:
      contains: Invalid metadata key 'offset'
      sql: |
        CREATE TABLE wrong (level INT, `offset` BIGINT METADATA) WITH (
          'connector' = 'kafka', 'topic' = 'readings-copy', 'format' = 'json', ${kafka}
        );
        INSERT INTO wrong SELECT level, `offset` FROM readings;

  - name: An insert names only the columns that are not VIRTUAL
    sql: INSERT INTO readings_copy SELECT sensor, level, headers, sent FROM readings
  - name: The copies keep their keys, headers and timestamps
    expect:
      topic: readings-copy
      envelope: true
      records:
        - {key: boiler, headers: {unit: C}, timestamp: "2024-03-01T12:00:00.125Z", value: {level: 81}}
        - {key: tank, headers: {unit: cm}, timestamp: "2024-03-01T12:00:01.250Z", value: {level: 140}}
        - {key: boiler, headers: {unit: C}, timestamp: "2024-03-01T12:00:02.375Z", value: {level: 83}}
