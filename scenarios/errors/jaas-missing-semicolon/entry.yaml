title: The JAAS line has no final semicolon
error: JAAS config entry not terminated by semi-colon
cause: >-
  A JAAS entry ends with a semicolon, even when it is the only one. It is easily lost, because it stands inside the
  SQL string just before the closing quote.
fix: End the value of 'properties.sasl.jaas.config' with a semicolon, inside the single quotes.
check: The JAAS line does not end with a semicolon.
signs:
  - text: ["not terminated by {semi-colon|semicolon}"]
  - means: symptom
    text: [Value not specified for key 'null' in JAAS config]
  - means: hint
    text: [Value not specified for key 'null' in JAAS config]
