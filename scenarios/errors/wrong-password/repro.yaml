lab: {preset: sasl-plain}
change: The password in the JAAS line has a typing mistake.
break:
  replace:
    - {old: 'password="', new: 'password="x'}
