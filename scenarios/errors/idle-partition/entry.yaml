title: An empty partition holds back the watermark
error: "currentInputWatermark: -9223372036854775808"
cause: >-
  A source's watermark is the lowest of its partitions' watermarks, and a partition with no records has none. So event
  time never advances, no window closes, and the job runs on with no error and no rows. Only the metrics show it.
fix: Set table.exec.source.idle-timeout, or the table's 'scan.watermark.idle-timeout', so that silent partitions are left out.
check: >-
  The source has read records, the window operator still has no watermark, and one partition of the topic is empty or
  silent.
signs:
  - means: symptom
    text:
      - "{WindowAggregate|WindowOperator|EventTimeWindows}*currentInputWatermark: -9223372036854775808"
      - No Watermark (Watermarks are only available if EventTime is used)
  - means: hint
    text: ["KafkaSourceReader.topic.*.currentOffset: -1"]
