title: The ticket cache has expired, and there is no keytab
error: Unable to obtain Principal Name for authentication
cause: >-
  The client logs in from a ticket cache that kinit filled. When the ticket ends, or where the cache is missing, there is
  no key to get another with. New jobs fail. A running job stays RUNNING, and logs "terminated during authentication"
  once it has to connect again.
fix: >-
  Log in from a keytab, with security.kerberos.login.keytab and security.kerberos.login.principal. Running kinit again
  helps only until the next ticket ends.
check: klist, run as Flink's user, shows no ticket or an expired one, and no keytab is configured.
signs:
  - text: ["Unable to obtain {Principal|Princpal} Name for authentication", Ticket expired (32), KRB_AP_ERR_TKT_EXPIRED, "more information (Ticket expired)"]
  - means: symptom
    text: [Failed to find any Kerberos tgt, No Kerberos credentials available, more information (Matching credential not found]
