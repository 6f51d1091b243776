version: 1
preset: kerberos
kafka:
  topics: [payments, audit, salaries]
security:
  password: workshop-secret
  # What the user flink may do. An empty list allows nothing.
  acls: []
