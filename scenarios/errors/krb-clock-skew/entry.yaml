title: The client's clock and the KDC's differ
error: Clock skew too great (37)
cause: >-
  Kerberos refuses timestamps that are more than five minutes off, by default. The last cause in the stack trace,
  "Identifier doesn't match expected value", only means that Java got an error where it expected a ticket.
fix: Synchronise the clocks of the KDC, the brokers and the Flink hosts, with NTP for example.
signs:
  - text: [Clock skew too great, KRB_AP_ERR_SKEW]
