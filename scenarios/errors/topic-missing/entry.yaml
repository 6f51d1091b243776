title: The topic does not exist
error: "UnknownTopicOrPartitionException: This server does not host this topic-partition"
cause: >-
  The source asks the cluster to describe its topics, and one is not there. Describing a topic never creates it, even
  where the broker creates topics on first use.
fix: Correct the table's 'topic', which is case-sensitive, or create the topic before the job starts.
check: The topic is missing from kafka-topics.sh --list on the cluster that the client uses.
signs:
  - text: [UnknownTopicOrPartitionException, UnknownTopicOrPartitionError, "Subscribed topic not available: * Unknown topic", "Broker: Unknown topic or partition"]
    # Brokers log it among themselves while a new topic spreads.
    unless: [ReplicaFetcher, ReplicaManager]
    within: 400
  - means: symptom
    text: [not present in metadata after * ms, Error while fetching metadata with correlation id * UNKNOWN_TOPIC_OR_PARTITION, for a topic or partition that does not exist on this broker]
  - means: hint
    text: [Error while fetching metadata with correlation id * UNKNOWN_TOPIC_OR_PARTITION]
