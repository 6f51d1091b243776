-- What a lab runs once for each version, to learn which classes to keep ready in an archive.
CREATE TABLE source (
  id BIGINT, name STRING, amount DOUBLE,
  ts TIMESTAMP(3) METADATA FROM 'timestamp',
  WATERMARK FOR ts AS ts
) WITH ('connector' = 'kafka', 'topic' = 'training-in', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset', ${kafka});
CREATE TABLE sink (id BIGINT, name STRING) WITH ('connector' = 'kafka', 'topic' = 'training-out', 'format' = 'json', ${kafka});
CREATE TABLE totals (name STRING, total BIGINT, PRIMARY KEY (name) NOT ENFORCED)
WITH ('connector' = 'upsert-kafka', 'topic' = 'training-totals', 'key.format' = 'csv', 'value.format' = 'csv', ${kafka});
INSERT INTO sink SELECT id * 2, UPPER(name) FROM source WHERE amount > 1;
SET 'execution.checkpointing.interval' = '500 ms';
INSERT INTO totals SELECT name, COUNT(*) FROM source GROUP BY name;
SELECT id, CAST(ts AS STRING) FROM source;
