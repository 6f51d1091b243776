lab: {preset: sasl-plain, flink: {connector: thin}}
change: The JAAS line names the login module with the SQL jar's prefix, and lib/ has the thin jars.
break:
  replace:
    - {old: org.apache.kafka.common, new: org.apache.flink.kafka.shaded.org.apache.kafka.common}
