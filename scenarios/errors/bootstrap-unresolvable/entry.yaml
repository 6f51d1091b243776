title: The bootstrap host name does not resolve
error: No resolvable bootstrap urls given in bootstrap.servers
cause: >-
  None of the names in bootstrap.servers is known to DNS where the client runs. The name is misspelt, or belongs to
  another Docker network or Kubernetes namespace, or its container is not running.
fix: >-
  Correct 'properties.bootstrap.servers', and try the name with getent hosts in the jobmanager and a taskmanager.
  A lab reaches no host outside it: list a job's own broker names under kafka.hosts in the lab file.
signs:
  - text: [No resolvable bootstrap urls, "bootstrap: Failed to resolve"]
  - means: symptom
    text: [Couldn't resolve server * from bootstrap.servers]
check: Every name in bootstrap.servers fails in getent hosts; one that resolves is enough to start.
