# A scenario: a test of a pipeline.
# Run it with `lab run FILE`, and check it with `lab validate FILE`.
version: 1
title: Only large orders reach the alert topic

lab: # the Flink and Kafka to test on, with the keys of a lab file
  preset: {{.Preset}}
  flink: {version: {{.Flink.Version}}}
  kafka: {version: {{.Kafka.Version}}, topics: [orders, alerts]}

# The steps run in order. Each has one verb: sql, query, produce, expect, submit,
# checkpoint, savepoint, cancel, error, exec, change, fault or acl.
steps:
  # lab replaces ${kafka} with the address and login options of the lab's Kafka.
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

  # Records can also come from a file, one on each line: `file: orders.jsonl`.
  - produce:
      topic: orders
      records:
        - {id: 1, amount: 20}
        - {id: 2, amount: 250}

  # The topic must get exactly these records, in any order.
  - expect:
      topic: alerts
      records:
        - {id: 2, amount: 250}
