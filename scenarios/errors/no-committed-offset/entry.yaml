title: A new consumer group has no offsets and no reset policy
error: "NoOffsetForPartitionException: Undefined offset with no reset policy for partitions"
cause: >-
  The table starts from its group's committed offsets, and the group is new or its offsets have expired. Flink's
  default for that case is to fail, whereas Kafka's own consumer starts at the end.
fix: Set 'properties.auto.offset.reset' to 'earliest' or 'latest', or choose another 'scan.startup.mode'.
signs:
  - text: [NoOffsetForPartition, Undefined offset with no reset policy]
