title: The default start mode needs a consumer group
error: Property group.id is required when using committed offset for offsets initializer
cause: >-
  Unless told otherwise, a Kafka table starts from its consumer group's committed offsets, and this table names no group.
fix: Set 'scan.startup.mode' to 'earliest-offset' or 'latest-offset', or set 'properties.group.id' and a reset policy.
signs:
  - text: [Property group.id is required, you must provide a valid group.id]
