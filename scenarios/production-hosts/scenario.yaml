version: 1
title: A production CREATE TABLE runs unchanged, with its own host names and service name
lab:
  preset: kerberos
  kafka:
    hosts: [mq1.corp.example:21007, mq2.corp.example:21007]
    topics: [billing.invoices.v1, billing.overdue.v1]
  security: {realm: CORP.EXAMPLE, serviceName: bus, user: billing-etl}
steps:
  - name: Run the production script as it is
    sql: {file: production.sql}
  - produce:
      topic: billing.invoices.v1
      records:
        - {invoice: A-17, days_open: 12}
        - {invoice: A-18, days_open: 45}
  - expect:
      topic: billing.overdue.v1
      records: [{invoice: A-18, days_open: 45}]
