version: 1
title: Every verb, over TLS, each with a step that shows its effect
lab:
  preset: mtls
  kafka: {topics: [numbers, totals, doubles]}
  security:
    acls: [{topic: numbers, allow: [read]}, {topic: doubles, allow: [write]}]
steps:
  - change: {services: [sql-client], config: {table.local-time-zone: Asia/Tokyo}}
  - exec: {service: sql-client, run: grep time-zone /opt/flink/conf/config.yaml, prints: [Asia/Tokyo]}
  - sql: |
      SET 'execution.checkpointing.interval' = '1 h';
      CREATE TABLE numbers (n INT, seen AS PROCTIME()) WITH (
        'connector' = 'kafka', 'topic' = 'numbers', 'format' = 'csv', 'scan.startup.mode' = 'earliest-offset', ${kafka});
      CREATE TABLE totals (total INT) WITH ('connector' = 'kafka', 'topic' = 'totals', 'format' = 'csv', ${kafka});
  - produce: {topic: numbers, records: ["1", "2"]}

  - name: The user may not write the totals yet
    error:
      sql: &sum INSERT INTO totals SELECT SUM(n) OVER (ORDER BY seen) FROM numbers
      contains: [TopicAuthorizationException, totals]
  - cancel:
  - acl: {grant: [{topic: totals, allow: [write]}]}
  - sql: *sum
  - expect: {topic: totals, records: ["1", "3"]}

  - name: A job goes on from its savepoint, with its sum
    savepoint: {name: three, stop: true}
  - produce: {topic: numbers, records: ["3"]}
  - sql: {text: *sum, from: three}
  - expect: {topic: totals, records: ["6"]}

  - name: Without this checkpoint, the job would write 6 again after the restart
    checkpoint:
  - fault: {restart: taskmanager1}
  - produce: {topic: numbers, records: ["4"]}
  - expect: {topic: totals, records: ["10"]}

  - name: A cancelled job writes no more
    cancel:
  - produce: {topic: numbers, records: ["5"]}
  - submit:
      source: job
      class: RunSql
      args:
        - >-
          CREATE TABLE numbers (n INT) WITH (
          'connector' = 'kafka', 'topic' = 'numbers', 'format' = 'csv', 'scan.startup.mode' = 'earliest-offset', ${kafka})
        - CREATE TABLE doubles WITH ('topic' = 'doubles') LIKE numbers
        - INSERT INTO doubles SELECT 2 * n FROM numbers
      prints: [Ran 3 statements]
  - expect: {topic: doubles, records: ["2", "4", "6", "8", "10"]}
  - expect: {topic: totals, records: []}
  - sql: RESET 'execution.checkpointing.interval'
  - query: {sql: SELECT SUM(n) FROM numbers, rows: [[15]]}
