lab: {preset: plaintext, flink: {connector: thin}}
change: The job brings its own kafka-clients, which lib/ has too.
prepare:
  steps:
    - exec: {service: sql-client, run: cp /opt/flink/lib/kafka-clients-*.jar /data/kafka-clients.jar}
break:
  replace:
    - {old: "CREATE TABLE orders", new: "ADD JAR '/data/kafka-clients.jar';\n\nCREATE TABLE orders"}
