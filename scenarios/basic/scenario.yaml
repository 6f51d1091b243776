version: 1
title: Only large orders reach the alert topic
lab:
  preset: kerberos
  kafka: {topics: [orders, alerts]}
steps:
  - name: Start the filter job
    sql: {file: filter.sql}
  - name: Send five orders
    produce: {topic: orders, file: orders.jsonl}
  - name: The three large ones come out, unchanged
    expect: {topic: alerts, file: alerts.jsonl}
