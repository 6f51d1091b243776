CREATE TABLE orders (id BIGINT, customer STRING, amount DECIMAL(10, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json',
  ${kafka}
);

CREATE TABLE alerts (id BIGINT, customer STRING, amount DECIMAL(10, 2)) WITH (
  'connector' = 'kafka',
  'topic' = 'alerts',
  'format' = 'json',
  'json.encode.decimal-as-plain-number' = 'true',
  ${kafka}
);

INSERT INTO alerts SELECT id, customer, amount FROM orders WHERE amount >= 100;
