title: The broker advertises localhost
error: Connection to node 1 (localhost/127.0.0.1:9092) could not be established
cause: >-
  The bootstrap address worked: a node number from 0 up comes from the broker's own metadata. But the broker tells
  clients to go on to localhost, which in a container is the client itself. A client on the broker's host logs the same
  line when that broker stops.
fix: >-
  Set the broker's advertised.listeners to a name that the clients can reach. Clients inside and outside Docker need
  a listener each.
check: The client logs "Connection to node 1 (localhost/127.0.0.1:9092) could not be established", with a node number from 0 up.
shares: [timeout]
signs:
  - text:
      - "Connection to node # ({localhost|127.0.0.1|localhost/127.0.0.1|localhost/0:0:0:0:0:0:0:1}:# could not be established"
    # Brokers log this about their own controller as they start and stop.
    unless: [ControllerChannelManager, RaftManager, Controller id=, ReplicaFetcher, TransactionCoordinator id, kafka.raft]
    within: 100
  - text: ["{localhost:|127.0.0.1:909}#: Connect to ipv* failed: Connection refused"]
  - means: against
    text: [Connection to node -# * could not be established, Cancelled in-flight METADATA request * node -#]
