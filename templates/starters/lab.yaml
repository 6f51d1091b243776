# A lab file: it describes a Flink cluster and a Kafka cluster.
# Start them with `lab up FILE`, and check this file with `lab validate FILE`.
# Every key is optional. To use a commented line, delete its "# ".
version: 1
preset: {{.Preset}} # the security mode; see `lab list presets`

flink:
  version: {{.Flink.Version}} # see `lab list versions`
  # taskmanagers: 1
  # slots: 32
  # connector: sql # sql (the shaded jar), thin (the plain jars), or none
  # image: registry.example/team/flink:custom # your own image of that version
  # jars: [org.apache.flink:flink-avro:{{.Flink.Version}}] # Maven coordinates, or paths relative to this file
  # config:
  #   parallelism.default: 2
  #   execution.checkpointing.interval: 10s
  # containers: # jars and options for only one container
  #   taskmanager1: {config: {taskmanager.numberOfTaskSlots: 4}}

kafka:
  version: {{.Kafka.Version}}
  # brokers: 1
  # hosts: [mq1.corp.example:9093] # production's broker names, which then point to the lab's brokers
  topics: [demo] # or {name: demo, partitions: 3}
  # config:
  #   message.max.bytes: 2000000

security:
  user: {{.Security.User}}
  # password: 'your own' # generated unless given
  # realm: LAB.TEST
  # serviceName: kafka
  # acls: # the user may then do only what is listed; not for the preset plaintext
  #   - {topic: demo, allow: [read, write]}
  #   - {group: '*', allow: [read]}

# network: {outside: true} # lets Flink reach hosts outside the lab, including production
