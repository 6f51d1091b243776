title: The Kafka client has no JAAS login
error: Could not find a 'KafkaClient' entry in the JAAS configuration
cause: >-
  The table asks for SASL, so the Kafka client looks for a login: first in its own sasl.jaas.config, then in a JAAS
  section named KafkaClient. Flink makes that section only if it has Kerberos credentials and KafkaClient is among
  its login contexts. Neither place has one.
fix: >-
  For Kerberos, set security.kerberos.login.keytab, security.kerberos.login.principal and
  security.kerberos.login.contexts (Client,KafkaClient) on the jobmanager and every taskmanager, and restart them.
  For a user and password, set 'properties.sasl.jaas.config' on the table.
signs:
  - text: [Could not find a KafkaClient entry, No LoginModules configured for KafkaClient]
