version: 1
title: Orders get their customer from PostgreSQL, and land there once although a taskmanager is killed

lab:
  kafka: {topics: [orders]}
  services:
    postgres: {database: shop, init: [schema.sql]}

steps:
  - sql: {file: pipeline.sql}

  - produce:
      topic: orders
      records:
        - {id: 1, customer_id: 10, amount: 25.50}
        - {id: 2, customer_id: 20, amount: 8}

  - checkpoint

  - name: A customer moves
    sql:
      service: postgres
      text: UPDATE customers SET city = 'Porto' WHERE id = 10

  - produce:
      topic: orders
      records:
        - {id: 3, customer_id: 10, amount: 100}
        - {id: 4, customer_id: 99, amount: 1}

  - name: The rows are written before the crash
    query:
      service: postgres
      sql: SELECT count(*) FROM order_details
      rows: [[4]]

  - fault: {kill: taskmanager}
  - fault: {start: taskmanager}

  - produce:
      topic: orders
      records:
        - {id: 5, customer_id: 20, amount: 12.25}

  - name: Orders 3 and 4 were read twice, and are there once
    query:
      service: postgres
      sql: SELECT id, customer, city, amount FROM order_details
      rows:
        - [1, Ana, Lisbon, 25.50]
        - [2, Bo, Oslo, 8]
        - [3, Ana, Porto, 100]
        - [4, null, null, 1]
        - [5, Bo, Oslo, 12.25]
