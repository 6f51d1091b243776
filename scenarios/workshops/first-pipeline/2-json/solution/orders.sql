CREATE TABLE orders (
  id INT,
  customer STRING,
  item STRING,
  amount INT,
  placed TIMESTAMP(3)
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);
