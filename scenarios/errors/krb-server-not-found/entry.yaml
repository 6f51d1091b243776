title: The broker's name has no Kerberos principal
error: Server not found in Kerberos database (7)
cause: >-
  The client asks the KDC for a ticket to SERVICE/HOST, built from the service name and the host name that it dials.
  An alias, an IP address or a wrong service name gives a principal that does not exist. The KDC's log shows which
  was asked for.
fix: >-
  Use the host name in the broker's principal, in 'properties.bootstrap.servers' and in advertised.listeners, and
  check 'properties.sasl.kerberos.service.name'.
signs:
  - text: [Server not found in Kerberos database, "{information (|kvno: }Server * not found in Kerberos database", KDC_ERR_S_PRINCIPAL_UNKNOWN]
hides: [krb-ticket-expired]
