title: An updating query writes to an append-only sink
error: doesn't support consuming update changes
cause: >-
  A GROUP BY without a window, like an outer join or a deduplication, revises rows that it has already sent. The kafka
  connector with a format such as json or csv can only add rows.
fix: >-
  Use the upsert-kafka connector with a primary key, or a changelog format such as debezium-json, or aggregate in
  windows so that each result is final.
signs:
  - text: ["Table sink * doesn't support consuming {update|delete}", "AppendStreamTableSink requires that Table has only insert changes"]
  - means: symptom
    text: ["doesn't support consuming {update changes|update and delete changes}"]
    unless: [StreamPhysical, Aggregate doesn't support, Join doesn't support, Deduplicate doesn't support]
    within: 100
check: The message starts with "Table sink"; windows and joins refuse updating input in the same words.
