title: A read-only metadata column is not VIRTUAL
error: Invalid metadata key 'offset' in column 'offset' of table
cause: >-
  A metadata column is written by INSERT unless it is declared VIRTUAL. The Kafka sink can write only headers and
  timestamp (and, in newer connectors, topic); the broker chooses the offset. Reading the same table works, which
  hides the mistake.
fix: Declare the column as METADATA VIRTUAL, and leave it out of the INSERT.
signs:
  - text: ["Invalid metadata key {offset|partition|topic|leader-epoch|timestamp-type} in column"]
    unless: [The DynamicTableSource class]
    within: 400
