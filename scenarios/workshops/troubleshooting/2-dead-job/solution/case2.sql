CREATE TABLE orders (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'json.ignore-parse-errors' = 'true',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE large_orders (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'large-orders',
  ${kafka},
  'format' = 'json'
);

INSERT INTO large_orders SELECT id, amount FROM orders WHERE amount >= 100;
