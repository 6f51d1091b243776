lab: {preset: plaintext}
change: The first record of the topic is not JSON.
break:
  steps:
    - produce: {topic: orders, records: ["order 0, amount 12"]}
fix:
  replace:
    - old: "'scan.startup.mode' = 'earliest-offset',"
      new: "'scan.startup.mode' = 'earliest-offset',\n  'json.ignore-parse-errors' = 'true',"
