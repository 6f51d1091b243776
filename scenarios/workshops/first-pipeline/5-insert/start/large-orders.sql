CREATE TABLE large_orders (
  id INT,
  item STRING,
  amount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'large-orders',
  ${kafka},
  'format' = 'json'
);

-- Your INSERT goes here.
