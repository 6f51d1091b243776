lab: {preset: plaintext}
change: The exactly-once sink keeps its default transaction timeout.
prepare:
  replace:
    - {old: "CREATE TABLE orders", new: "SET 'execution.checkpointing.interval' = '500 ms';\n\nCREATE TABLE orders"}
    - old: "'topic' = 'large-orders',"
      new: |-
        'topic' = 'large-orders',
          'sink.delivery-guarantee' = 'exactly-once',
          'sink.transactional-id-prefix' = 'large-orders',
          'properties.transaction.timeout.ms' = '600000',
break:
  drop: [transaction.timeout.ms]
