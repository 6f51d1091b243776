# A scenario. Run it with `lab run FILE`, and check it with `lab validate FILE`.
version: 1
title: Only large orders reach the alert topic

lab: # as in a lab file
  preset: {{.Preset}}
  flink: {version: {{.Flink.Version}}}
  kafka: {version: {{.Kafka.Version}}, topics: [orders, alerts]}

# One verb a step: sql, query, produce, expect, submit, checkpoint, savepoint,
# cancel, error, exec, change, fault or acl.
steps:
  # ${kafka} stands for the options that reach the lab's Kafka, under any preset.
  # Longer SQL goes in a file: `sql: {file: pipeline.sql}`.
  - sql: |
      CREATE TABLE orders (id BIGINT, amount INT) WITH (
        'connector' = 'kafka', 'topic' = 'orders', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE alerts (id BIGINT, amount INT) WITH (
        'connector' = 'kafka', 'topic' = 'alerts', 'format' = 'json', ${kafka}
      );
      INSERT INTO alerts SELECT * FROM orders WHERE amount >= 100;

  # Records can also come from a file, one a line: `file: orders.jsonl`.
  - produce:
      topic: orders
      records:
        - {id: 1, amount: 20}
        - {id: 2, amount: 250}

  # Exactly these records, in any order. One more or one fewer fails the step.
  - expect:
      topic: alerts
      records:
        - {id: 2, amount: 250}
