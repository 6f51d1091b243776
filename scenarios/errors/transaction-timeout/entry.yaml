title: The sink's transaction timeout is above the broker's maximum
error: The transaction timeout is larger than the maximum value allowed by the broker
cause: >-
  An exactly-once sink asks for transactions of up to an hour, and a broker by default allows 15 minutes
  (transaction.max.timeout.ms). With both defaults, the sink cannot start.
fix: >-
  Set 'properties.transaction.timeout.ms' to 900000 or less, or raise the broker's maximum. Keep it above the checkpoint
  interval plus the longest outage, because a transaction that times out loses its records.
signs:
  - text: [transaction timeout is larger than the maximum, INVALID_TRANSACTION_TIMEOUT, InvalidTxnTimeoutException]
