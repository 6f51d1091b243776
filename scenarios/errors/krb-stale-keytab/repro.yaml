lab: {preset: kerberos}
change: The user's key is changed at the KDC, and the keytab keeps the old one.
break:
  steps:
    - fault: {rotateKey: flink}
fix:
  steps:
    - {name: Export a new keytab to every Flink container, fault: {rotateKey: flink, updateKeytab: true}}
