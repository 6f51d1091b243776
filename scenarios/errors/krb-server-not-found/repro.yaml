lab: {preset: kerberos}
change: The KDC knows the broker only by its full name, and Flink dials the short one.
break:
  steps:
    - exec: {service: kdc, run: kadmin.local -p lab renprinc -force kafka/kafka1 kafka/kafka1.corp.example}
fix:
  steps:
    - name: Give the principal the name that Flink dials
      exec: {service: kdc, run: kadmin.local -p lab renprinc -force kafka/kafka1.corp.example kafka/kafka1}
