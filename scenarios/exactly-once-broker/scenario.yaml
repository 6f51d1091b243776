version: 1
title: Exactly-once delivery survives a broker that restarts in mid-transaction
lab:
  kafka: {topics: [payments, ledger]}
steps:
  - sql: {file: pipeline.sql}
  - produce:
      topic: payments
      generate: &first {count: 1000, value: '{"id": ${n}}'}
  - name: A transaction is open, with a thousand records in it
    expect: {topic: ledger, uncommitted: true, generate: *first}

  - fault: {restart: kafka1}
  - produce:
      topic: payments
      generate: {start: 1000, count: 1000, value: '{"id": ${n}}'}
  - name: The job reconnects, and goes on in the same transaction
    expect:
      topic: ledger
      uncommitted: true
      generate: &all {count: 2000, value: '{"id": ${n}}'}
      within: 2m

  - checkpoint:
  - name: Every record is committed once, in order
    expect: {topic: ledger, ordered: true, generate: *all}
