SET 'execution.checkpointing.interval' = '1 s';

CREATE TABLE orders (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE large_orders (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'large-orders',
  ${kafka},
  'sink.delivery-guarantee' = 'exactly-once',
  'sink.transactional-id-prefix' = 'large-orders',
  'properties.transaction.timeout.ms' = '600000',
  'format' = 'json'
);

INSERT INTO large_orders SELECT id, amount FROM orders WHERE amount >= 100;
