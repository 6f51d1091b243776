title: The JVM lacks the --add-opens options that Flink needs on Java 17
error: "InaccessibleObjectException: Unable to make field"
cause: >-
  From Java 17, reflection into the JDK's own classes is refused unless the JVM is started with --add-opens. Flink ships
  those options in env.java.opts.all, and setting that key replaces the whole list. A job run from an IDE never had them.
  On Flink 2 plain SQL gets by; the error comes once Kryo has to serialize a class of the JDK.
fix: >-
  Restore the shipped value of env.java.opts.all and append your own options to it, or put them in
  env.java.opts.jobmanager and env.java.opts.taskmanager.
signs:
  - text: [InaccessibleObjectException, "module java.base does not {opens|open} * to unnamed module"]
    # Netty probes for these at start-up, and does without.
    unless: [direct buffer constructor unavailable, java.nio.Bits.unaligned unavailable, "allocateUninitializedArray(int): unavailable"]
    within: 300
hides: [record-unparseable]
