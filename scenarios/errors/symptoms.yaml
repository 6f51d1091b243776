# Messages that several causes have in common. An entry lists the ones it can give under `shares`.
timeout:
  signs:
    - text:
        - Timed out waiting for a node assignment
        - Timed out waiting to send the call
        - Timeout expired while fetching topic metadata
        - Failed to update metadata after * ms
        - not present in metadata after * ms
        - Timeout of * expired before the position for partition
        - Timeout expired after * while awaiting InitProducerId
  otherwise: >-
    A broker that is down or behind a firewall, and a partition with no leader, give the same timeout.
    The client's lines above it and the broker's log decide: explain those too.
disconnect:
  signs:
    - text:
        - Bootstrap broker * (id -# rack * disconnected
        - Disconnected while requesting ApiVersion
        - Cancelled in-flight {METADATA|API_VERSIONS} request with correlation id * due to node -# being disconnected
      unless: [could not be established, UnknownHostException]
  otherwise: A broker that restarts, or a proxy that closes the connection, looks the same from the client.
handshake:
  signs:
    - text: [SSL handshake failed]
      unless: [Failed authentication with]
      within: 200
  otherwise: >-
    An expired certificate, a missing client certificate or a TLS version that one side lacks also fails the handshake.
    The last "Caused by" of the client's stack trace decides.
