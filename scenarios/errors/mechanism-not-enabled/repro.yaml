lab: {preset: sasl-plain}
change: The tables ask for SCRAM-SHA-256, and the listener has only PLAIN.
break:
  replace:
    - {old: "'PLAIN'", new: "'SCRAM-SHA-256'"}
    - {old: plain.PlainLoginModule, new: scram.ScramLoginModule}
