SET 'execution.checkpointing.interval' = '2 s';

CREATE TABLE ledger (
  id INT,
  amount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'ledger',
  ${kafka},
  'format' = 'json',
  'sink.delivery-guarantee' = 'exactly-once',
  'sink.transactional-id-prefix' = 'ledger',
  'properties.transaction.timeout.ms' = '600000'
);

INSERT INTO ledger SELECT id, amount FROM orders;
