version: 1
title: Exactly-once delivery survives a taskmanager that is killed in mid-transaction
lab:
  kafka: {topics: [payments, ledger]}
steps:
  - sql: {file: pipeline.sql}
  - produce: {topic: payments, records: &first [{id: 1}, {id: 2}, {id: 3}]}
  - expect: {topic: ledger, uncommitted: true, records: *first}
  - name: A checkpoint commits the first records
    checkpoint:
  - expect: {topic: ledger, records: *first}

  - produce: {topic: payments, records: &second [{id: 4}, {id: 5}, {id: 6}]}
  - name: The next records are in Kafka, but in no checkpoint
    expect: {topic: ledger, uncommitted: true, records: *second}
  - fault: {kill: taskmanager}
  - fault: {start: taskmanager}
  - name: The job goes back to its checkpoint, and writes them again
    expect:
      topic: ledger
      uncommitted: true
      records: [{id: 4}, {id: 5}, {id: 6}, {id: 4}, {id: 5}, {id: 6}]
      within: 2m

  - checkpoint:
  - name: A reader of committed records sees each once
    expect: {topic: ledger, records: *second}
