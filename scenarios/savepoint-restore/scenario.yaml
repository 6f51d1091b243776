version: 1
title: A job that is restored from a savepoint keeps its totals and its place in the topic
lab:
  kafka: {topics: [deposits, balances]}
steps:
  - name: Define the tables
    sql: |
      CREATE TABLE deposits (account STRING, amount BIGINT, seen AS PROCTIME()) WITH (
        'connector' = 'kafka', 'topic' = 'deposits', 'format' = 'csv',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE balances (account STRING, balance BIGINT) WITH (
        'connector' = 'kafka', 'topic' = 'balances', 'format' = 'csv', ${kafka}
      );
  - name: Keep a running total for each account
    sql: &job |
      INSERT INTO balances
      SELECT account, SUM(amount) OVER (PARTITION BY account ORDER BY seen) FROM deposits
  - produce: {topic: deposits, records: ["a,100", "b,5", "a,20"]}
  - expect: {topic: balances, format: csv, records: ["a,100", "b,5", "a,120"]}

  - savepoint: {name: upgrade, stop: true}
  - name: Deposits arrive while no job runs
    produce: {topic: deposits, records: ["a,3", "c,7"]}
  - expect: {topic: balances, records: []}

  - name: Start the same statement from the savepoint
    sql: {text: *job, from: upgrade}
  - name: The totals go on, and no deposit is read twice
    expect: {topic: balances, format: csv, records: ["a,123", "c,7"]}
