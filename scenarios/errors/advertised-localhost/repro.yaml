lab: {preset: plaintext}
change: The broker advertises localhost to Flink.
break:
  steps:
    - change:
        services: [kafka]
        replace: {file: server.properties, old: "CLIENT://kafka1:9092", new: "CLIENT://localhost:9092"}
also: [Timed out waiting for a node assignment]
quickClient: true
