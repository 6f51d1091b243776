title: A Kafka setting lacks the prefix "properties."
error: Unsupported options found for 'kafka'
cause: >-
  The connector passes on to the Kafka client only the options that start with "properties.", and refuses any other
  that it does not know. The message lists them; a misspelt option, or one from another connector version, shows up there too.
fix: Put properties. before each Kafka client setting, as in 'properties.group.id'.
check: The options listed under "Unsupported options" are settings of the Kafka client.
signs:
  - text: ["Unsupported options found for {|connector }{kafka|upsert-kafka}"]
    near: ["Unsupported options: {auto|group|security|sasl|ssl|bootstrap|client|enable|max|fetch|isolation|transaction|acks|compression|request|session|batch|linger|kafka|kerberos}"]
  - means: symptom
    text: ["Unsupported options found for {|connector }{kafka|upsert-kafka}"]
