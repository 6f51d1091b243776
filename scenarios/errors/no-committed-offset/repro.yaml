lab: {preset: plaintext}
change: The source starts from a new group's offsets, with no reset policy.
prepare:
  replace:
    - old: "'scan.startup.mode' = 'earliest-offset',"
      new: "'properties.group.id' = 'reports',\n  'properties.auto.offset.reset' = 'earliest',"
break:
  drop: [auto.offset.reset]
