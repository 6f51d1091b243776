title: The KDC does not answer
error: "LoginException: Receive timed out"
cause: >-
  The login starts with a request to the KDC, and no reply came. The KDC is down, krb5.conf has the wrong address,
  or a firewall drops the traffic. Java tries UDP port 88 first, which is often closed where TCP is open.
fix: >-
  Bring the KDC back, or correct its address in krb5.conf. If only TCP gets through, set udp_preference_limit = 1
  under [libdefaults].
signs:
  - text:
      - "LoginException: {Receive|Read|Connect} timed out"
      - "LoginException: {Connection refused|ICMP Port Unreachable}"
      - Cannot contact any KDC
      - failed to communicate with KDC
      - "Mechanism level: {Receive timed out|Connect timed out|Connection refused|ICMP Port Unreachable}"
    unless: [oauthbearer]
  - text: [Receive timed out, PortUnreachableException]
    near: [sun.security.krb5, Krb5LoginModule]
    within: 1200
