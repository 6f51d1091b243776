lab: {preset: sasl-plain}
change: The JAAS line has no semicolon at its end.
break:
  replace:
    - {old: "\";'", new: "\"'"}
