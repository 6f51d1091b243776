lab: {preset: plaintext}
change: The tables have SASL options, and the listener has no SASL.
break:
  drop: [security.protocol]
  replace:
    - old: "'format' = 'json'"
      new: |-
        'properties.security.protocol' = 'SASL_PLAINTEXT',
          'properties.sasl.mechanism' = 'PLAIN',
          'properties.sasl.jaas.config' = 'org.apache.flink.kafka.shaded.org.apache.kafka.common.security.plain.PlainLoginModule required username="flink" password="unused";',
          'format' = 'json'
