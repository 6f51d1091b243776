title: The keytab's key is not the one that the KDC has
error: "LoginException: Checksum failed"
cause: >-
  The KDC encrypts its reply with the principal's current key, and the keytab holds an older one. Changing the
  password does this, and so does ktadd, which makes a new key each time unless it is given -norandkey.
fix: >-
  Export the keytab again, copy it to every Flink container and restart them. The key version from klist -k must equal
  that from kvno.
check: kinit -kt with that keytab fails too, and klist -k shows an older key version than the KDC has.
signs:
  - text: ["{LoginException|KrbException|KrbCryptoException|Mechanism level}: Checksum failed", Specified version of key is not available]
  - text: [Checksum failed]
    near: [sun.security.krb5, Krb5LoginModule, GSSException]
  - means: symptom
    text: [Pre-authentication information was invalid, Preauthentication failed, KDC_ERR_PREAUTH_FAILED, "Password incorrect while getting initial credentials", "password/keytab incorrect"]
