title: No ACL allows the user this topic
error: "TopicAuthorizationException: Topic authorization failed"
cause: >-
  The login worked, and the broker's authorizer has no rule that lets this user at the topic. A misspelt topic gives
  the same answer, because the broker does not tell strangers which topics exist.
fix: Allow the user Describe and Read on a topic that it reads, and Describe and Write on one that it writes.
signs:
  - text: [TopicAuthorizationException, TopicAuthorizationFailed, Not authorized to access topics, not authorized to access this topic]
