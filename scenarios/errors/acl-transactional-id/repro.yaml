lab:
  preset: sasl-plain
  security:
    acls:
      - {topic: orders, allow: [read, describe]}
      - {topic: large-orders, allow: [write, describe]}
      - {group: reports, allow: [read]}
      - {transactionalId: "large-orders*", allow: [write, describe]}
change: The user loses its ACL on the sink's transactional ids.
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
  steps:
    - acl: {revoke: [{transactionalId: "large-orders*", allow: [write, describe]}]}
fix:
  steps:
    - name: Allow the user Write and Describe on transactional ids that start with large-orders
      acl: {grant: [{transactionalId: "large-orders*", allow: [write, describe]}]}
