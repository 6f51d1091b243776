-- Adds up each minute's orders of 100 or more, by id, into the topic large-orders.
SET 'table.exec.source.idle-timeout' = '1 s';

CREATE TABLE orders (
  id INT,
  amount INT,
  placed TIMESTAMP(3),
  WATERMARK FOR placed AS placed
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE large_orders (
  id INT,
  amount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'large-orders',
  ${kafka},
  'format' = 'json'
);

INSERT INTO large_orders
SELECT id, SUM(amount)
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' MINUTE))
GROUP BY id, window_start, window_end
HAVING SUM(amount) >= 100;
