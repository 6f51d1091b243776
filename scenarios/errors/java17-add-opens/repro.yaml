lab: {preset: plaintext}
change: env.java.opts.all is set to one option of the user's, in place of the shipped list.
# Plain SQL on Flink 2 gets by without the options. A function that uses a class of the JDK does not.
functions: functions
prepare:
  replace:
    - old: INSERT INTO
      new: "CREATE FUNCTION summarise AS 'example.Statistics' USING JAR '/data/functions.jar';\n\nINSERT INTO"
    - {old: FROM orders, new: "FROM orders, LATERAL TABLE(summarise(amount))"}
break:
  steps:
    - change:
        config: {env.java.opts.all: -Duser.timezone=UTC}
