version: 1
title: Exactly-once delivery survives a broker that crashes in mid-transaction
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
  - name: The broker has kept the transaction, and a checkpoint commits it
    checkpoint: {within: 2m}
  - expect: {topic: ledger, ordered: true, generate: *first}

  - produce:
      topic: payments
      generate: &second {start: 1000, count: 1000, value: '{"id": ${n}}'}
  - name: The next transaction is open
    expect: {topic: ledger, uncommitted: true, generate: *second}
  - name: The broker crashes
    fault: {kill: kafka1}
  - name: and the job's taskmanager with it
    fault: {kill: taskmanager}
  - fault: {start: kafka1}
  - fault: {start: taskmanager}
  - name: The job writes those records again, and each is committed once, in order
    expect: {topic: ledger, ordered: true, generate: *second, within: 2m}
