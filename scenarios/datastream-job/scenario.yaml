version: 1
title: A DataStream job in Java copies a topic under Kerberos, with the connector in its own jar
lab:
  preset: kerberos
  flink: {connector: none}
  kafka: {topics: [demo, demo-upper]}
steps:
  - name: Build the job and start it
    submit:
      source: job
      args: ["kafka1:9092", demo, demo-upper]
  - produce: {topic: demo, records: ["kettle,1001", "teapot,1002"]}
  - expect: {topic: demo-upper, ordered: true, records: ["KETTLE,1001", "TEAPOT,1002"]}
  - name: The job can take a checkpoint, which at-least-once rests on
    checkpoint:
