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

-- Your INSERT goes here.
