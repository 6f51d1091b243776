-- Adds up the orders of 100 or more, by id, into the topic large-orders.
CREATE TABLE orders (
  id INT,
  amount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE large_orders (
  id INT PRIMARY KEY NOT ENFORCED,
  amount INT
) WITH (
  'connector' = 'upsert-kafka',
  'topic' = 'large-orders',
  ${kafka},
  'key.format' = 'json',
  'value.format' = 'json'
);

INSERT INTO large_orders
SELECT id, SUM(amount) FROM orders WHERE amount >= 100 GROUP BY id;
