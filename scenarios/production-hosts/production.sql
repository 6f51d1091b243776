CREATE TABLE invoices (invoice STRING, days_open INT) WITH (
  'connector' = 'kafka',
  'topic' = 'billing.invoices.v1',
  'properties.bootstrap.servers' = 'mq1.corp.example:21007,mq2.corp.example:21007',
  'properties.group.id' = 'billing-overdue',
  'properties.security.protocol' = 'SASL_PLAINTEXT',
  'properties.sasl.mechanism' = 'GSSAPI',
  'properties.sasl.kerberos.service.name' = 'bus',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE overdue WITH ('topic' = 'billing.overdue.v1') LIKE invoices;

INSERT INTO overdue SELECT * FROM invoices WHERE days_open > 30;
