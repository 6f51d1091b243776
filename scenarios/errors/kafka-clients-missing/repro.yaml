lab: {preset: plaintext, flink: {connector: thin}}
change: lib/ has the thin connector jar and no kafka-clients.
break:
  steps:
    - change: {remove: [lib/kafka-clients-*.jar]}
