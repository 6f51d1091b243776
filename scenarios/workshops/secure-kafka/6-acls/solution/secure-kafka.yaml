version: 1
preset: kerberos
kafka:
  topics: [payments, audit, salaries]
security:
  password: workshop-secret
  acls:
    - {topic: payments, allow: [read]}
    - {topic: audit, allow: [write]}
