CREATE TABLE clicks (
  page STRING,
  clicked TIMESTAMP(3),
  WATERMARK FOR clicked AS clicked - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'clicks',
  ${kafka},
  'scan.watermark.idle-timeout' = '2 s',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json'
);

CREATE TABLE click_counts (minute_start TIMESTAMP(3), clicks BIGINT) WITH (
  'connector' = 'kafka',
  'topic' = 'click-counts',
  ${kafka},
  'format' = 'json'
);

INSERT INTO click_counts
SELECT window_start, COUNT(*)
FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(clicked), INTERVAL '1' MINUTE))
GROUP BY window_start, window_end;
