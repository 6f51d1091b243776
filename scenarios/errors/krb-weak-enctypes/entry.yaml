title: Only encryption types that Java has turned off are on offer
error: no supported etypes found for configuration default_tkt_enctypes
cause: >-
  From Java 17, DES3 and RC4 count as weak and are off by default. A krb5.conf or keytab that has only those leaves
  nothing to log in with, though it works on older versions of Java.
fix: >-
  Give the principal AES keys, export the keytab again, and list the AES types in krb5.conf or remove the lists.
  Until then, allow_weak_crypto = true under [libdefaults] turns the old types back on.
signs:
  - text:
      - no supported etypes found
      - no supported default etypes
      - KDC has no support for encryption type
      - Encryption type * is not supported/enabled
      - Do not have keys of types listed in default_tkt_enctypes
hides: [krb-keytab-unreadable]
