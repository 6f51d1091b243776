title: A key store or trust store is missing in one container
error: Failed to load SSL keystore
cause: >-
  The table's options carry the store's path, not its content. The jobmanager opens it to list partitions and each
  taskmanager to read and write, so the file must be in all of them. Kafka calls a trust store a keystore here.
fix: Mount or copy the store to the same path in the jobmanager and every taskmanager.
signs:
  - text: [Failed to load SSL keystore, Failed to load PEM SSL keystore, Modification time of key store could not be obtained]
    near: [NoSuchFileException, FileNotFoundException]
    within: 6000
  - text: ["{NoSuchFileException|FileNotFoundException}: *{truststore|keystore|.jks|.p12}"]
    near: [kafka.common.security.ssl]
  - text: ["ssl.{ca|certificate|key|keystore}.location failed: *No such file"]
  - means: symptom
    text: [Failed to load SSL keystore]
    unless: [password was incorrect, Invalid keystore format, AccessDeniedException, toDerInputStream, DerInputStream, tampered with]
    within: 6000
check: The last cause is NoSuchFileException; a wrong password or store type gives the same first line.
