title: A Kafka setting or a format's option lacks its prefix
error: Unsupported options found for 'kafka'
cause: >-
  The connector passes on to the Kafka client only the options that start with "properties.", and to the format only those
  that start with the format's name. It refuses any other that it does not know. The message lists them; a misspelt option,
  or one from another connector version, shows up there too.
fix: >-
  Put properties. before a Kafka client setting, as in 'properties.group.id', and the format's name before an option of
  the format, as in 'csv.ignore-parse-errors'. With 'key.format' or 'value.format', key. or value. comes before that name.
check: The options listed under "Unsupported options" are settings of the Kafka client or options of the format.
signs:
  - text: ["Unsupported options found for {|connector }{kafka|upsert-kafka}"]
    near: ["Unsupported options: {auto|group|security|sasl|ssl|bootstrap|client|enable|max|fetch|isolation|transaction|acks|compression|request|session|batch|linger|kafka|kerberos}"]
  - means: symptom
    text: ["Unsupported options found for {|connector }{kafka|upsert-kafka}"]
