-- With so long an interval, the only checkpoints are those that the scenario takes.
SET 'execution.checkpointing.interval' = '1 h';

CREATE TABLE payments (id INT) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json',
  ${kafka}
);

CREATE TABLE ledger (id INT) WITH (
  'connector' = 'kafka',
  'topic' = 'ledger',
  'format' = 'json',
  'sink.delivery-guarantee' = 'exactly-once',
  'sink.transactional-id-prefix' = 'ledger',
  -- The connector's default of 1 hour is more than a broker allows.
  'properties.transaction.timeout.ms' = '600000',
  ${kafka}
);

INSERT INTO ledger SELECT id FROM payments;
