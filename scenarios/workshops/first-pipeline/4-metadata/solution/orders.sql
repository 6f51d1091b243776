CREATE TABLE orders (
  id INT,
  customer STRING,
  item STRING,
  amount INT,
  placed TIMESTAMP(3),
  kafka_offset BIGINT METADATA FROM 'offset' VIRTUAL,
  arrived TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);
