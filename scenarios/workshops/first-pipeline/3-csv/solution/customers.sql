CREATE TABLE customers (
  id STRING,
  city STRING,
  discount INT
) WITH (
  'connector' = 'kafka',
  'topic' = 'customers',
  ${kafka},
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'csv',
  'csv.field-delimiter' = ';',
  'csv.ignore-parse-errors' = 'true'
);
