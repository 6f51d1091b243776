version: 1
title: Your first pipeline with Kafka and Flink SQL
about: README.md
lab:
  preset: plaintext
  kafka: {topics: [orders, customers, large-orders, revenue, ledger]}

lessons:
  - folder: 1-topics
    minutes: 10
    checks:
      - goal: The topic `orders` holds the shop's orders.
        missing: Write the file `orders.jsonl` to the topic `orders`.
        topic:
          name: orders
          has:
            - {id: 1, customer: c1, item: book, amount: 12, placed: "2024-03-01 09:00:10"}
            - {id: 6, customer: c3, item: shelf, amount: 99, placed: "2024-03-01 09:01:30"}
    solution:
      - &orders
        produce: {topic: orders, file: 1-topics/start/orders.jsonl}

  - folder: 2-json
    minutes: 10
    setup: [*orders]
    checks:
      - goal: The table `orders` has all five fields, and reads the topic from its start.
        missing: "`orders.sql` needs the columns `id`, `customer`, `item`, `amount` and `placed`, spelt as in the records. `amount` is an `INT`, and `placed` a `TIMESTAMP(3)`."
        tables: [orders.sql]
        steps:
          - query:
              sql: |
                SELECT DISTINCT id, customer, item, amount, TYPEOF(amount), CAST(placed AS STRING), TYPEOF(placed)
                FROM orders /*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */ WHERE id = 1
              rows: [[1, c1, book, 12, INT, "2024-03-01 09:00:10.000", TIMESTAMP(3)]]

  - folder: 3-csv
    minutes: 12
    setup:
      - *orders
      - produce: {topic: customers, file: 3-csv/start/customers.csv}
    shows:
      - sql: {file: 3-csv/start/customers.sql}
      - error: {sql: SELECT * FROM customers, contains: ["id;city;discount"]}
    checks:
      - goal: The table `customers` has the three customers, each with a city and a discount, and gets past the header.
        missing: "`customers.sql` must tell the CSV format what separates the fields, and what to do with the header line."
        tables: [customers.sql]
        steps:
          - query:
              sql: |
                SELECT DISTINCT id, city, discount
                FROM customers /*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */ WHERE discount IS NOT NULL
              rows: [[c1, Lisbon, 0], [c2, "Portland, Oregon", 10], [c3, Osaka, 5]]

  - folder: 4-metadata
    minutes: 10
    setup: [*orders]
    checks:
      - goal: The table `orders` has each record's offset in `kafka_offset`, and Kafka's timestamp in `arrived`.
        missing: Add the two metadata columns to `orders.sql`, under exactly these names.
        tables: [orders.sql]
        steps:
          - query:
              sql: |
                SELECT id, kafka_offset, arrived > placed + INTERVAL '1' DAY
                FROM orders /*+ OPTIONS('scan.bounded.mode' = 'latest-offset') */ WHERE kafka_offset < 2 OR kafka_offset IS NULL
              rows: [[1, 0, true], [2, 1, true]]

  - folder: 5-insert
    minutes: 13
    setup: [*orders]
    checks:
      - goal: A job that writes to `large_orders` is running.
        missing: End `large-orders.sql` with an `INSERT INTO large_orders`, and run it after `orders.sql`.
        job: large_orders
      - goal: The topic `large-orders` has the orders of 100 or more, and no smaller one.
        missing: Look at the job's `WHERE`. An order of exactly 100 is large.
        topic:
          name: large-orders
          has: [{id: 2, item: desk, amount: 240}, {id: 3, item: lamp, amount: 100}, {id: 5, item: chair, amount: 130}]
          lacks: [{id: 6, item: shelf, amount: 99}]
      - goal: The job has passed on an order that came after it started.
        missing: Write `more-orders.jsonl` to the topic `orders` while the job runs.
        topic: {name: large-orders, has: [{id: 7, item: sofa, amount: 890}], lacks: [{id: 8, item: mug, amount: 6}]}
    solution:
      - &table
        sql: {file: 4-metadata/solution/orders.sql}
      - &large-orders
        sql: {file: 5-insert/solution/large-orders.sql}
      - &more-orders
        produce: {topic: orders, file: 5-insert/start/more-orders.jsonl}

  - folder: 6-windows
    minutes: 17
    setup: [*orders]
    checks:
      - goal: The topic `revenue` has the minute from 09:00, with 4 orders worth 482.
        missing: >-
          Finish `revenue.sql` and run it. If the minute has 5 orders, the late one was in the topic before the job started:
          run `lab workshop reset --keep-files`, and start the job first.
        topic: {name: revenue, has: &first-minute [{minute_start: "2024-03-01 09:00:00", order_count: 4, total: 482}]}
      - goal: It has the minute from 09:01 too.
        missing: That window closes only when a later order moves the watermark. Write `late-orders.jsonl` to the topic `orders`.
        topic: {name: revenue, has: [{minute_start: "2024-03-01 09:01:00", order_count: 2, total: 101}]}
    solution:
      - sql: {file: 6-windows/solution/orders.sql}
      - sql: {file: 6-windows/solution/revenue.sql}
      - expect: {topic: revenue, records: *first-minute, settle: 0s}
      - produce: {topic: orders, file: 6-windows/start/late-orders.jsonl}

  - folder: 7-checkpoints
    minutes: 16
    setup: [*orders]
    jobs: [*table, *large-orders]
    checks:
      - goal: A job that writes to `ledger` is running, with checkpoints.
        missing: Set a checkpoint interval at the top of `ledger.sql`, and run it after `orders.sql`.
        job: {name: ledger, checkpoints: true}
      - goal: It has lost its taskmanager, and recovered.
        missing: Run `lab restart taskmanager1` while the job runs, and give it a few seconds to come back.
        job: {name: ledger, checkpoints: true, recovered: true}
      - goal: The topic `ledger` has orders 1 to 8, each exactly once.
        missing: >-
          If 7 and 8 are missing, write `more-orders.jsonl` to the topic `orders`. If some are there twice, the job was started twice
          or is not exactly-once: run `lab workshop reset --keep-files` and try again.
        steps:
          - expect: {topic: ledger, ignore: [amount], records: [{id: 1}, {id: 2}, {id: 3}, {id: 4}, {id: 5}, {id: 6}, {id: 7}, {id: 8}]}
    solution:
      - *table
      - sql: {file: 7-checkpoints/solution/ledger.sql}
      - checkpoint:
      - fault: {restart: taskmanager1}
      - *more-orders
