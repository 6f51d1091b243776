CREATE TABLE orders (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'kafka1:9092',
  'properties.sasl.mechanism' = 'GSSAPI',
  'properties.sasl.kerberos.service.name' = 'kafka',
  -- Only so that you wait 5 seconds for the error, and not 60.
  'properties.default.api.timeout.ms' = '5000',
  'properties.request.timeout.ms' = '4000',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE large_orders (id INT, amount INT) WITH (
  'connector' = 'kafka',
  'topic' = 'large-orders',
  ${kafka},
  'format' = 'json'
);

INSERT INTO large_orders SELECT id, amount FROM orders WHERE amount >= 100;
