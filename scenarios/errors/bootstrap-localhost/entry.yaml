title: The bootstrap address is localhost, and no broker is there
error: Connection to node -1 (localhost/127.0.0.1:9092) could not be established
cause: >-
  Inside a container, localhost is that container, not the host and not the broker. A negative node number is a
  bootstrap address, so the client has not reached any broker yet. Outside a container, the same line means that no
  broker listens on that port.
fix: >-
  Set 'properties.bootstrap.servers' to a name that the jobmanager and the taskmanagers can reach, such as the
  broker's service name in Compose.
check: The client logs "Connection to node -1 (localhost/127.0.0.1:9092) could not be established", with a negative node number.
shares: [timeout]
signs:
  - text:
      - Connection to node -# ({localhost|127.0.0.1|localhost/127.0.0.1|localhost/0:0:0:0:0:0:0:1}:# could not be established
      - Connection to node -# (localhost/[* could not be established
      - "/bootstrap: Connect to {ipv4 127.0.0.1|ipv6 [::1]}:# failed: Connection refused"
  - text: [Connection to node -# could not be established]
    near: ["bootstrap.servers = [{localhost|127.0.0.1}", "Bootstrap broker {localhost|127.0.0.1}"]
    within: 8000
  - means: symptom
    text: [Connection to node -# could not be established, "dial tcp {127.0.0.1|[::1]}:9092: connect: connection refused", "ECONNREFUSED 127.0.0.1:9092"]
  - means: hint
    text: ["bootstrap.servers = [{localhost|127.0.0.1}"]
  - means: against
    text: [Cancelled in-flight METADATA request, "Connection to node -# *:909# could not be established"]
