title: No ACL allows the user this consumer group
error: "GroupAuthorizationException: Not authorized to access group"
cause: >-
  A consumer group is a resource of its own. Flink assigns partitions itself, but it reads and commits offsets under
  the group's name, and this user may not.
fix: Allow the user Read on the group, or set 'properties.group.id' to a group that it has.
signs:
  - text: [GroupAuthorizationException, GroupAuthorizationFailed, Not authorized to access group, not authorized to access this group]
