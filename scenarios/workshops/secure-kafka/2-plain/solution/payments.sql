CREATE TABLE payments (
  id INT,
  amount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'format' = 'json',
  'scan.startup.mode' = 'earliest-offset',
  -- End at the last record, and give up on the broker after 5 seconds, not 60.
  'scan.bounded.mode' = 'latest-offset',
  'properties.default.api.timeout.ms' = '5000',
  'properties.request.timeout.ms' = '4000',

  'properties.bootstrap.servers' = 'kafka1:9092',
  'properties.security.protocol' = 'SASL_PLAINTEXT',
  'properties.sasl.mechanism' = 'PLAIN',
  'properties.sasl.jaas.config' = 'org.apache.kafka.common.security.plain.PlainLoginModule required username="flink" password="workshop-secret";'
);
