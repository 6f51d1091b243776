CREATE TABLE payments (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'format' = 'json',
  'scan.startup.mode' = 'earliest-offset',
  ${kafka}
);

CREATE TABLE audit (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'audit',
  'format' = 'json',
  ${kafka}
);

INSERT INTO audit SELECT id, amount FROM payments;
