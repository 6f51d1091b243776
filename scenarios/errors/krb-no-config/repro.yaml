lab: {preset: kerberos}
change: No Flink container has a krb5.conf.
break:
  steps:
    - change: {remove: [conf/krb5.conf]}
