lab: {preset: kerberos}
change: The user's principal is deleted at the KDC.
break:
  steps:
    - exec: {service: kdc, run: kadmin.local -p lab delprinc -force flink}
fix:
  steps:
    - name: Create the principal
      exec: {service: kdc, run: kadmin.local -p lab addprinc -randkey flink}
    - {name: Export a new keytab to every Flink container, fault: {rotateKey: flink, updateKeytab: true}}
