CREATE TABLE orders (
  id INT,
  item STRING
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);
