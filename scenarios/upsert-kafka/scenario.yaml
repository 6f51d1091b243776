version: 1
title: Updates and deletes flow through upsert-kafka to the right final state
lab:
  kafka: {topics: [accounts, city-totals]}
steps:
  - name: Sum the balances by city
    sql: |
      CREATE TABLE accounts (id INT, city STRING, balance BIGINT, PRIMARY KEY (id) NOT ENFORCED) WITH (
        'connector' = 'upsert-kafka', 'topic' = 'accounts',
        'key.format' = 'json', 'value.format' = 'json', ${kafka}
      );
      CREATE TABLE city_totals (city STRING, total BIGINT, PRIMARY KEY (city) NOT ENFORCED) WITH (
        'connector' = 'upsert-kafka', 'topic' = 'city-totals',
        'key.format' = 'raw', 'value.format' = 'json', ${kafka}
      );
      INSERT INTO city_totals SELECT city, SUM(balance) FROM accounts GROUP BY city;

  - name: Open three accounts, move one, and close the only one in Lima
    produce:
      topic: accounts
      envelope: true
      records:
        - {key: {id: 1}, value: {id: 1, city: Oslo, balance: 100}}
        - {key: {id: 2}, value: {id: 2, city: Oslo, balance: 50}}
        - {key: {id: 3}, value: {id: 3, city: Lima, balance: 70}}
        - {key: {id: 2}, value: {id: 2, city: Pune, balance: 60}}
        - {key: {id: 3}, value: null}
  - name: The last value of each key is right, and Lima is gone
    expect:
      topic: city-totals
      envelope: true
      upsert: true
      records:
        - {key: Oslo, value: {city: Oslo, total: 100}}
        - {key: Pune, value: {city: Pune, total: 60}}

  - name: A query sees the same records as a changelog
    query:
      sql: SELECT id, city, balance FROM accounts
      changelog: true
      ordered: true
      rows:
        - [+I, 1, Oslo, 100]
        - [+I, 2, Oslo, 50]
        - [+I, 3, Lima, 70]
        - [-U, 2, Oslo, 50]
        - [+U, 2, Pune, 60]
        - [-D, 3, Lima, 70]
