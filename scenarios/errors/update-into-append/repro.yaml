lab: {preset: plaintext}
change: A GROUP BY writes to the kafka connector, not to upsert-kafka.
break:
  drop: [key.format]
  replace:
    - {old: upsert-kafka, new: kafka}
    - {old: " PRIMARY KEY NOT ENFORCED", new: ""}
