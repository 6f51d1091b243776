title: Backslashes before the quotes in the JAAS line
error: Value not specified for key 'username' in JAAS config
cause: >-
  A backslash is an ordinary character in a SQL string, so \" reaches Kafka's JAAS parser as it stands. The parser
  finds a backslash where the value should begin. The escapes belong in Java source, from where such lines are copied.
fix: >-
  Write plain double quotes in 'properties.sasl.jaas.config', as in username="alice". Every value that has more than
  letters in it needs them.
check: The JAAS line has a backslash before a quote, or a value with no quotes around it.
signs:
  - text: ["Value not specified for key {username|password}"]
  - means: symptom
    text: [Value not specified for key * in JAAS config]
