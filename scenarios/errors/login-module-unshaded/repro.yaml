lab: {preset: sasl-plain, flink: {version: 1.18.0}, kafka: {version: 3.3.1}}
change: The JAAS line names the login module without the SQL jar's shading prefix.
break:
  replace:
    - {old: org.apache.flink.kafka.shaded., new: ""}
