-- The interval is long, so that only the scenario takes checkpoints.
SET 'execution.checkpointing.interval' = '1 h';

CREATE TABLE orders (id BIGINT, customer_id INT, amount DECIMAL(10, 2), seen AS PROCTIME()) WITH (
  'connector' = 'kafka', 'topic' = 'orders', 'format' = 'json',
  'scan.startup.mode' = 'earliest-offset', ${kafka}
);

CREATE TABLE customers (id INT, name STRING, city STRING) WITH (
  'connector' = 'jdbc', 'table-name' = 'customers', ${postgres}
);

-- With a primary key the connector upserts, so a record that is read again replaces its own row.
CREATE TABLE order_details (
  id BIGINT PRIMARY KEY NOT ENFORCED, customer STRING, city STRING, amount DECIMAL(10, 2)
) WITH ('connector' = 'jdbc', 'table-name' = 'order_details', ${postgres});

INSERT INTO order_details
SELECT o.id, c.name, c.city, o.amount
FROM orders AS o
LEFT JOIN customers FOR SYSTEM_TIME AS OF o.seen AS c ON c.id = o.customer_id;
