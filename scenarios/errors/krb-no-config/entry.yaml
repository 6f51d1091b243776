title: Java finds no krb5.conf
error: "KrbException: Cannot locate default realm"
cause: >-
  Java reads the realm and the KDC's address from krb5.conf, and this JVM has none, or one without default_realm.
  In a standalone cluster, security.kerberos.krb5-conf.path does not supply it.
fix: >-
  Put the file at /etc/krb5.conf in every Flink container, or name it with -Djava.security.krb5.conf in the JVM
  options, and restart.
signs:
  - text:
      - Cannot locate default realm
      - Can't get Kerberos realm
      - Configuration file does not specify default realm
hides: [krb-keytab-unreadable, krb-ticket-expired]
