title: No ACL allows the user the sink's transactional ids
error: "TransactionalIdAuthorizationException: Transactional Id authorization failed"
cause: >-
  An exactly-once sink writes in transactions, whose ids Flink makes from sink.transactional-id-prefix, the subtask and
  a counter. They need an ACL of their own, and one on the bare prefix as a literal name matches none of them.
fix: Allow the user Write and Describe on transactional ids, with the prefix as a prefixed pattern.
signs:
  - text: [TransactionalIdAuthorizationException, Transactional Id authorization failed]
