version: 1
title: A running job outlives the KDC, but a new login fails until it is back
lab:
  preset: kerberos
  kafka: {topics: [events, copies]}
steps:
  - sql: |
      CREATE TABLE events (id INT) WITH (
        'connector' = 'kafka', 'topic' = 'events', 'format' = 'json',
        'scan.startup.mode' = 'earliest-offset', ${kafka}
      );
      CREATE TABLE copies WITH ('topic' = 'copies') LIKE events;
      INSERT INTO copies SELECT id FROM events;
  - produce: {topic: events, records: [{id: 1}]}
  - expect: {topic: copies, records: [{id: 1}]}

  - fault: {kill: kdc}
  - produce: {topic: events, records: [{id: 2}]}
  - name: The job has its tickets, and goes on
    expect: {topic: copies, records: [{id: 2}]}

  - name: A table with a login of its own needs the KDC
    note: A table without one would share the running job's login, and hide the outage.
    error:
      contains: LoginException
      sql: &fresh-login |
        SELECT id FROM events /*+ OPTIONS('properties.sasl.jaas.config' =
          'com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true keyTab="/opt/flink/secrets/user.keytab" principal="flink";') */

  - fault: {start: kdc}
  - name: The same login works once the KDC is back
    query: {sql: *fresh-login, rows: [[1], [2]]}
  - produce: {topic: events, records: [{id: 3}]}
  - name: The first job never stopped
    expect: {topic: copies, records: [{id: 3}]}
