lab:
  preset: plaintext
  flink:
    # The job logs no error, so its metrics are logged to show the stall.
    config:
      metrics.reporter.log.factory.class: org.apache.flink.metrics.slf4j.Slf4jReporterFactory
      metrics.reporter.log.interval: 500 ms
      metrics.reporter.log.filter.includes: "*.operator*:currentInputWatermark,currentOffset"
      metrics.scope.operator: <operator_name>
  kafka:
    topics: [{name: orders, partitions: 2}]
change: The source has no idle timeout, and the topic's second partition is empty.
break:
  drop: [idle-timeout]
also: ["partition.0.currentOffset: 4", "partition.1.currentOffset: -1"]
confirm:
  - expect: {topic: large-orders, records: [], settle: 2s}
