title: The KDC does not know the client's principal
error: Client not found in Kerberos database (6)
cause: >-
  The principal in the login does not exist in this realm. It was deleted or never made, or its name or realm is
  spelt differently; both are case-sensitive.
fix: Correct security.kerberos.login.principal, or create the principal and export a new keytab for it.
signs:
  - text: [Client not found in Kerberos database, KDC_ERR_C_PRINCIPAL_UNKNOWN, "kinit: Client * not found in Kerberos database", "information (Client * not found in Kerberos database"]
