CREATE TABLE revenue (
  minute_start TIMESTAMP(3),
  order_count BIGINT,
  total INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'revenue',
  ${kafka},
  'format' = 'json'
);

INSERT INTO revenue
SELECT window_start, COUNT(*), SUM(amount)
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(placed), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end;
