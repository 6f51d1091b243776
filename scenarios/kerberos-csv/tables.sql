CREATE TABLE demo (
  name STRING,
  item_id BIGINT,
  ts TIMESTAMP(3) METADATA FROM 'timestamp',
  topic STRING METADATA VIRTUAL,
  `partition` INT METADATA VIRTUAL,
  `offset` BIGINT METADATA VIRTUAL
) WITH (
  'connector' = 'kafka',
  'topic' = 'demo',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv',
  'properties.bootstrap.servers' = 'kafka1:9092,kafka2:9092,kafka3:9092',
  'properties.security.protocol' = 'SASL_PLAINTEXT',
  'properties.sasl.mechanism' = 'GSSAPI',
  'properties.sasl.kerberos.service.name' = 'kafka',
  -- A vendor's option. Apache Kafka's client ignores it.
  'properties.kerberos.domain.name' = 'LAB.TEST'
);

CREATE TABLE demo_copy WITH ('topic' = 'demo-copy') LIKE demo;
