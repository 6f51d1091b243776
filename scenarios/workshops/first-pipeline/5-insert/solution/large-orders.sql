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

INSERT INTO large_orders
SELECT id, item, amount FROM orders WHERE amount >= 100;
