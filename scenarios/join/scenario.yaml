version: 1
title: An interval join matches payments to orders, whichever arrives first
lab:
  kafka: {topics: [orders, payments, paid-orders]}
steps:
  - name: Join each order to a payment made within 15 minutes
    sql: |
      CREATE TABLE orders (
        id INT, item STRING, placed TIMESTAMP(0),
        WATERMARK FOR placed AS placed - INTERVAL '1' HOUR
      ) WITH (
        'connector' = 'kafka', 'topic' = 'orders', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE payments (
        order_id INT, cents BIGINT, paid TIMESTAMP(0),
        WATERMARK FOR paid AS paid - INTERVAL '1' HOUR
      ) WITH (
        'connector' = 'kafka', 'topic' = 'payments', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE paid_orders (id INT, item STRING, cents BIGINT) WITH (
        'connector' = 'kafka', 'topic' = 'paid-orders', 'format' = 'json', ${kafka}
      );
      INSERT INTO paid_orders
      SELECT o.id, o.item, p.cents
      FROM orders o JOIN payments p
        ON p.order_id = o.id AND p.paid BETWEEN o.placed AND o.placed + INTERVAL '15' MINUTE;

  - produce:
      topic: orders
      records:
        - {id: 1, item: kettle, placed: "2024-03-01 12:00:00"}
        - {id: 2, item: teapot, placed: "2024-03-01 12:01:00"}
  - name: Order 2 is paid a second too late, and order 3 is not known yet
    produce:
      topic: payments
      records:
        - {order_id: 2, cents: 1800, paid: "2024-03-01 12:16:01"}
        - {order_id: 3, cents: 450, paid: "2024-03-01 12:05:00"}
        - {order_id: 1, cents: 2500, paid: "2024-03-01 12:15:00"}
  - expect:
      topic: paid-orders
      records: [{id: 1, item: kettle, cents: 2500}]

  - name: Order 3 arrives after its payment
    produce:
      topic: orders
      records: [{id: 3, item: cup, placed: "2024-03-01 12:04:00"}]
  - expect:
      topic: paid-orders
      records: [{id: 3, item: cup, cents: 450}]
