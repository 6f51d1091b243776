version: 1
title: An event-time window counts records that are out of order, and drops those that are late
lab:
  kafka: {topics: [clicks, clicks-per-minute]}
steps:
  - name: Count clicks by the minute, waiting 10 seconds for stragglers
    sql: |
      CREATE TABLE clicks (
        page STRING,
        clicked TIMESTAMP(0),
        WATERMARK FOR clicked AS clicked - INTERVAL '10' SECOND
      ) WITH (
        'connector' = 'kafka', 'topic' = 'clicks', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE clicks_per_minute (start_time TIMESTAMP(0), page STRING, clicks BIGINT) WITH (
        'connector' = 'kafka', 'topic' = 'clicks-per-minute', 'format' = 'json', ${kafka}
      );
      INSERT INTO clicks_per_minute
      SELECT window_start, page, COUNT(*)
      FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(clicked), INTERVAL '1' MINUTE))
      GROUP BY window_start, window_end, page;

  - name: A click at 12:01:05 does not yet close the first minute
    produce:
      topic: clicks
      records:
        - {page: home, clicked: "2024-03-01 12:00:10"}
        - {page: cart, clicked: "2024-03-01 12:00:20"}
        - {page: home, clicked: "2024-03-01 12:01:05"}
  - expect: {topic: clicks-per-minute, records: []}

  - name: A straggler still counts, and then 12:01:15 closes the minute
    produce:
      topic: clicks
      records:
        - {page: home, clicked: "2024-03-01 12:00:55"}
        - {page: cart, clicked: "2024-03-01 12:01:15"}
  - expect:
      topic: clicks-per-minute
      records:
        - {start_time: "2024-03-01 12:00:00", page: home, clicks: 2}
        - {start_time: "2024-03-01 12:00:00", page: cart, clicks: 1}

  - name: A click for the closed minute is late
    produce:
      topic: clicks
      records:
        - {page: home, clicked: "2024-03-01 12:00:59"}
        - {page: home, clicked: "2024-03-01 12:02:30"}
  - name: The second minute comes out, and the late click is in no result
    expect:
      topic: clicks-per-minute
      records:
        - {start_time: "2024-03-01 12:01:00", page: home, clicks: 1}
        - {start_time: "2024-03-01 12:01:00", page: cart, clicks: 1}
