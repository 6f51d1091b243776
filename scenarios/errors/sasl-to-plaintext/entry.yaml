title: The client tries SASL on a listener that has none
error: "IllegalSaslStateException: Unexpected handshake request with client mechanism PLAIN, enabled mechanisms are []"
cause: >-
  The port belongs to a listener without SASL. The broker counts the connection as logged in from the start, so a
  SASL handshake is out of place, and its list of mechanisms is empty.
fix: Use the port of the broker's SASL listener, or remove the security protocol and the SASL options from the table.
check: The listener on that port is PLAINTEXT or SSL in the broker's listener.security.protocol.map.
signs:
  - text: ["enabled mechanisms are []", "mechanism handshake failed: Broker: Request not valid in current SASL state"]
  - means: symptom
    text: ["Request is not valid given the current SASL state"]
