title: The keytab is missing or unreadable in one container
error: Unable to obtain password from user
cause: >-
  Java's login module found no key for the principal, and fell back to asking for a password. The keytab is not at
  that path in this container, the process may not read it, or it holds no key for this principal.
  With a JAAS line of your own, Kafka words it "the client is being asked for a password".
fix: >-
  Put the keytab at the same path in the jobmanager and every taskmanager, readable by Flink's user (uid 9999 in the
  official image). Check the principal's spelling with klist -k.
signs:
  - text:
      - the client is being asked for a password
      - Unable to obtain password from user
      - Kerberos login configuration is invalid * keytab * {doesn't exist|does not exist|unreadable}
      - Key table file * not found
      - Keytab contains no suitable keys
