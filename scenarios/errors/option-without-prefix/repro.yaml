lab: {preset: sasl-plain}
change: The tables have security.protocol without "properties." before it.
break:
  replace:
    - {old: properties.security.protocol, new: security.protocol}
