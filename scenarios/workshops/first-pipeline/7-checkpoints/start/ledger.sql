CREATE TABLE ledger (
  id INT,
  amount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'ledger',
  ${kafka},
  'format' = 'json'
);

INSERT INTO ledger SELECT id, amount FROM orders;
