lab:
  preset: sasl-plain
  security:
    acls:
      - {topic: orders, allow: [read, describe]}
      - {topic: large-orders, allow: [write, describe]}
      - {group: reports, allow: [read]}
      - {transactionalId: "large-orders*", allow: [write, describe]}
change: The user loses its ACL on the source's topic.
break:
  steps:
    - acl: {revoke: [{topic: orders, allow: [read, describe]}]}
fix:
  steps:
    - name: Allow the user Read and Describe on the topic orders
      acl: {grant: [{topic: orders, allow: [read, describe]}]}
