title: The job needs more slots than the cluster has free
error: "NoResourceAvailableException: Could not acquire the minimum required resources"
cause: >-
  A job needs as many slots as its highest parallelism. The cluster has fewer free: the parallelism is too high, other
  jobs hold the slots, or no taskmanager has registered.
fix: Lower the parallelism, cancel other jobs, add taskmanagers, or raise taskmanager.numberOfTaskSlots.
signs:
  - text: [NoResourceAvailableException, Could not acquire the minimum required resources, Could not allocate the required slot within slot request timeout]
