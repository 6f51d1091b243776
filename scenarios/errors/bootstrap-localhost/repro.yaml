lab: {preset: sasl-plain, flink: {version: 1.18.0}, kafka: {version: 3.3.1}}
change: The tables' bootstrap address is localhost:9092.
break:
  replace:
    - {old: "kafka1:9092", new: "localhost:9092"}
also: [Timed out waiting for a node assignment]
quickClient: true
