version: 1
title: A job is refused without an ACL, runs once it is granted, and fails when it is revoked
lab:
  preset: sasl-plain
  kafka: {topics: [orders, archive]}
  security:
    acls:
      - {topic: orders, allow: [read]}
steps:
  - sql: |
      CREATE TABLE orders (id INT) WITH (
        'connector' = 'kafka', 'topic' = 'orders', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE archive WITH ('topic' = 'archive') LIKE orders;
  - produce: {topic: orders, records: [{id: 1}]}

  - name: The user may read orders
    query: {sql: SELECT id FROM orders, rows: [[1]]}
  - name: but may not write to the archive
    error:
      sql: &job INSERT INTO archive SELECT id FROM orders
      contains: [TopicAuthorizationException, archive]

  - acl: {grant: [{topic: archive, allow: [write]}]}
  - sql: *job
  - expect: {topic: archive, records: [{id: 1}]}

  - acl: {revoke: [{topic: orders, allow: [read]}]}
  - name: The running job loses its access at once
    error:
      contains: [TopicAuthorizationException, orders]
  - produce: {topic: orders, records: [{id: 2}]}
  - expect: {topic: archive, records: []}
