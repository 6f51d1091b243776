lab:
  preset: sasl-plain
  security:
    acls:
      - {topic: orders, allow: [read, describe]}
      - {topic: large-orders, allow: [write, describe]}
      - {group: reports, allow: [read]}
      - {transactionalId: "large-orders*", allow: [write, describe]}
change: The user loses its ACL on the source's consumer group.
prepare:
  replace:
    - old: "'scan.startup.mode' = 'earliest-offset',"
      new: "'properties.group.id' = 'reports',\n  'properties.auto.offset.reset' = 'earliest',"
break:
  steps:
    - acl: {revoke: [{group: reports, allow: [read]}]}
fix:
  steps:
    - name: Allow the user Read on the group reports
      acl: {grant: [{group: reports, allow: [read]}]}
