version: 1
title: Every SQL type is compared by its value
steps:
  - name: Single values, as the client prints them and as JSON holds them
    query:
      sql: |
        SELECT TIMESTAMP '2025-03-04 05:06:07.250', TIMESTAMP '2025-03-04 05:06:07.123456789', DATE '2025-03-04',
          x'00fe', INTERVAL '-1 02:03:04.5' DAY TO SECOND, INTERVAL '1-2' YEAR TO MONTH, CAST(f AS DOUBLE),
          CAST(ARRAY['1234567890123456789012345678.1234567891'] AS ARRAY<DECIMAL(38, 10)>),
          CAST(NULL AS INT), '2.50', ROW(TRUE, 100.00)
        FROM (VALUES ('NaN'), ('-Infinity')) AS t(f)
      rows:
        - ['2025-03-04 05:06:07.250', 2025-03-04 05:06:07.123456789, 2025-03-04, "x'00fe'", '-1 02:03:04.500', +1-02,
          NaN, [1234567890123456789012345678.1234567891], NULL, '2.50', [TRUE, 100.00]]
        - ['2025-03-04T05:06:07.25', '2025-03-04T05:06:07.123456789', '2025-03-04', AP4=, -93784500, 14,
          -.inf, [1234567890123456789012345678.1234567891], null, '2.50', {EXPR$0: true, EXPR$1: 100}]
  - name: Instants in the hour that comes twice, alone and nested
    query:
      sql: |
        SET 'table.local-time-zone' = 'Europe/Berlin';
        SELECT t, ARRAY[t], ROW(t), MAP['at', t], CAST(t AS STRING)
        FROM (SELECT TO_TIMESTAMP_LTZ(s, 0) AS t FROM (VALUES (1729989000), (1729992600), (0)) AS v(s))
      rows:
        - ['2024-10-27 02:30:00+02:00', ['2024-10-27T00:30:00Z'], [2024-10-27T00:30:00Z], {at: 2024-10-27T00:30:00Z},
          '2024-10-27 02:30:00.000']
        - ['2024-10-27 02:30:00+01:00', ['2024-10-27T01:30:00Z'], [2024-10-27T01:30:00Z], {at: 2024-10-27T01:30:00Z},
          '2024-10-27 02:30:00.000']
        - ['1970-01-01 01:00:00.000', ['1970-01-01 01:00:00'], [1970-01-01T00:00:00Z], {at: 1970-01-01 01:00:00},
          '1970-01-01 01:00:00.000']
  - name: Types that the gateway cannot write as JSON, in a session that has kept its zone
    query:
      sql: |
        SELECT MAP[1, 'a, 2=b', 3, CAST(NULL AS STRING)], TIME '10:00:00.5',
          ROW('a', ARRAY[MAP[1.50, x'ff'], MAP[2.25, x'fe']]),
          MAP[TIME '10:00:00.5', TRUE, TIME '10:00:00.6', FALSE], MAP[TRUE, INTERVAL '1' DAY],
          MAP[TO_TIMESTAMP_LTZ(0, 3), TO_TIMESTAMP_LTZ(1, 3)], CAST(TO_TIMESTAMP_LTZ(0, 3) AS STRING)
      rows:
        - [{1: 'a, 2=b', 3: null}, '10:00:00.500', [a, [{1.5: "x'ff'"}, {2.25: "x'fe'"}]],
          {'10:00:00.5': true, '10:00:00.600': false}, {true: '+1 00:00:00.000'},
          {1970-01-01T00:00:00Z: 1970-01-01T00:00:00.001Z}, '1970-01-01 01:00:00.000']
  - name: Nulls and rows inside a column that is cast
    query:
      sql: |
        SELECT CASE WHEN n = 1 THEN MAP[n, ARRAY[n, NULLIF(n, 1)]] END, CASE WHEN n = 2 THEN TIME '00:00:01' END,
          ARRAY[ROW(n, TIME '00:00:01'), ROW(n + 1, TIME '00:00:02')]
        FROM (VALUES (1), (2)) AS t(n)
      rows:
        - [{1: [1, null]}, null, [[1, '00:00:01'], [2, '00:00:02']]]
        - [null, '00:00:01', [[2, '00:00:01'], [3, '00:00:02']]]
  - name: A multiset that is updated
    query:
      sql: SELECT COLLECT(n) FROM (VALUES (7), (20), (7)) AS t(n)
      rows: [[{7: 2, 20: 1}]]
  - name: A type that only the gateway's text holds, beside others
    query:
      sql: SELECT MAP[x'ff', 1], 1.50, '1.50', TRUE, x'ff', TO_TIMESTAMP_LTZ(0, 3), CAST(NULL AS STRING), 'NULL'
      rows: [["{x'ff'=1}", 1.5, '1.50', true, /w==, 1970-01-01T00:00:00Z, null, 'NULL']]
  - name: A query that needs a cast keeps its order
    query:
      sql: |
        SET 'execution.runtime-mode' = 'batch';
        WITH t(n) AS (VALUES (1), (3), (2)) SELECT n, MAP[n, n] AS `a map` FROM t ORDER BY n DESC
      ordered: true
      rows: [[3, {3: 3}], [2, {2: 2}], [1, {1: 1}]]
