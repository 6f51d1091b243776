version: 1
title: Reading the logs to find and fix faults
about: README.md
unaided: true
lab:
  preset: kerberos
  kafka:
    topics: [orders, large-orders, {name: clicks, partitions: 2}, click-counts]

lessons:
  - folder: 1-stack-trace
    minutes: 10
    setup:
      - &orders
        produce: {topic: orders, records: [{id: 1, amount: 250}, {id: 2, amount: 40}, {id: 3, amount: 100}]}
    shows:
      - error: {sql: {file: 1-stack-trace/start/case1.sql}, contains: [Unsupported options, sasl.mechanism]}
    checks:
      - goal: The large orders reach the topic `large-orders`.
        missing: Fix `case1.sql`, and run it.
        topic: &large-orders {name: large-orders, has: [{id: 1, amount: 250}, {id: 3, amount: 100}]}
    solution:
      - sql: {file: 1-stack-trace/solution/case1.sql}

  - folder: 2-dead-job
    minutes: 12
    setup:
      - *orders
      - produce: {topic: orders, records: ["order 4: 310 euros", {id: 5, amount: 975}]}
    jobs:
      - error: {sql: {file: 2-dead-job/start/case2.sql}, contains: [Failed to deserialize]}
    checks:
      - goal: Order 5 reaches the topic `large-orders`.
        missing: The job must get past the record that stopped it. Change `case2.sql`, and run it.
        topic: {name: large-orders, has: [{id: 5, amount: 975}]}
    solution:
      - sql: {file: 2-dead-job/solution/case2.sql}

  - folder: 3-timeout
    minutes: 12
    setup: [*orders]
    shows:
      - error: {sql: {file: 3-timeout/start/case3.sql}, contains: [Timed out waiting for a node assignment]}
      - error: {sql: SELECT * FROM orders, service: kafka1, contains: [during SASL handshake]}
    checks:
      - goal: The large orders reach the topic `large-orders`.
        missing: Find out what the broker objects to, fix `case3.sql`, and run it.
        topic: *large-orders
    solution:
      - sql: {file: 3-timeout/solution/case3.sql}

  - folder: 4-class-path
    minutes: 12
    setup:
      - *orders
      - change: {services: [taskmanager1], remove: [lib/flink-sql-connector-kafka-*.jar]}
    shows:
      - error: {sql: {file: 4-class-path/start/case4.sql}, contains: [ClassNotFoundException]}
    checks:
      - goal: The large orders reach the topic `large-orders`.
        missing: The SQL is right. Fix the service that fails, restart it, and run `case4.sql` again.
        topic: *large-orders
    solution:
      - change: {services: [taskmanager1], connector: sql}
      - sql: {file: 4-class-path/start/case4.sql}

  - folder: 5-kerberos
    minutes: 15
    setup:
      - *orders
      - fault: {rotateKey: flink}
    shows:
      - error: {sql: {file: 5-kerberos/start/case5.sql}, contains: [Checksum failed]}
    checks:
      - goal: The large orders reach the topic `large-orders`.
        missing: Both `jobmanager` and `taskmanager1` must be able to log in. Then run `case5.sql` again.
        topic: *large-orders
    solution:
      - fault: {rotateKey: flink, updateKeytab: true}
      - sql: {file: 5-kerberos/start/case5.sql}

  - folder: 6-defaults
    minutes: 12
    setup: [*orders]
    shows:
      - error: {sql: {file: 6-defaults/start/case6.sql}, contains: [transaction timeout is larger]}
    checks:
      - goal: The large orders reach the topic `large-orders`, and are committed.
        missing: Fix `case6.sql`, and run it.
        topic: *large-orders
      - goal: The job still takes checkpoints.
        missing: Giving up exactly-once is no fix. Keep the `SET` and the sink's guarantee.
        job: {name: large_orders, checkpoints: true}
    solution:
      - sql: {file: 6-defaults/solution/case6.sql}

  - folder: 7-silence
    minutes: 15
    setup:
      - produce:
          topic: clicks
          envelope: true
          records:
            - {partition: 0, value: {page: home, clicked: "2024-03-01 12:00:10"}}
            - {partition: 0, value: {page: cart, clicked: "2024-03-01 12:00:40"}}
            - {partition: 0, value: {page: home, clicked: "2024-03-01 12:01:20"}}
            - {partition: 0, value: {page: home, clicked: "2024-03-01 12:02:30"}}
    jobs:
      - sql: {file: 7-silence/start/case7.sql}
    checks:
      - goal: The topic `click-counts` has the counts of the first two minutes.
        missing: Find out what keeps the windows open, change `case7.sql`, and run it.
        topic:
          name: click-counts
          has: [{minute_start: "2024-03-01 12:00:00", clicks: 2}, {minute_start: "2024-03-01 12:01:00", clicks: 1}]
    solution:
      - cancel
      - sql: {file: 7-silence/solution/case7.sql}
