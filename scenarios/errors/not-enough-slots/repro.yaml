lab:
  preset: plaintext
  flink:
    slots: 2
    config: {slot.request.timeout: 3000, resourcemanager.standalone.start-up-time: 1000}
change: The job's parallelism is 3, on a cluster with 2 slots.
prepare:
  replace:
    - {old: "CREATE TABLE orders", new: "SET 'parallelism.default' = '2';\n\nCREATE TABLE orders"}
break:
  replace:
    - {old: "'parallelism.default' = '2'", new: "'parallelism.default' = '3'"}
shortened: The wait for slots is shortened from 5 minutes to 3 s at most. The message is the same.
