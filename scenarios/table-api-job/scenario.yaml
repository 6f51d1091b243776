version: 1
title: A Table API job in Java prints a query under Kerberos, with the connector in lib/
lab:
  preset: kerberos
  flink: {connector: thin}
  kafka:
    topics: [demo]
steps:
  - produce:
      topic: demo
      envelope: true
      records:
        - {timestamp: "2023-08-01T09:00:00.001Z", value: "kettle,1001"}
        - {timestamp: "2023-08-01T09:00:01.250Z", value: "teapot,1002"}
  - name: Build the job, run it, and read what it prints
    submit:
      source: job
      args: ["kafka1:9092", demo]
      prints:
        - "kettle |                 1001 | 2023-08-01 09:00:00.001"
        - "teapot |                 1002 | 2023-08-01 09:00:01.250"
        - 2 rows in set
