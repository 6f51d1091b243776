lab: {preset: kerberos}
change: The keytab is deleted from the running taskmanager.
break:
  steps:
    # Flink checks for the keytab as it starts, and opens it only when a job logs in.
    - exec: {service: taskmanager1, run: rm /opt/flink/secrets/user.keytab}
