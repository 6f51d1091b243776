version: 1
title: From an open broker to Kerberos and ACLs
about: README.md
unaided: true
lab:
  preset: plaintext
  flink: {connector: thin}
  kafka: &kafka {topics: [payments, audit, salaries]}

lessons:
  - folder: 1-open
    minutes: 10
    setup:
      - &payments
        produce: {topic: payments, records: [{id: 1, amount: 40}, {id: 2, amount: 250}, {id: 3, amount: 75}]}
    checks:
      - goal: The table `payments` reads the topic.
        missing: "`payments.sql` needs the address that the broker has for Flink's containers."
        tables: [payments.sql]
        steps: &reads-payments
          - query:
              sql: |
                SELECT DISTINCT id, amount FROM payments /*+ OPTIONS('scan.bounded.mode' = 'latest-offset',
                  'properties.default.api.timeout.ms' = '5000', 'properties.request.timeout.ms' = '4000') */
                WHERE id <= 3
              rows: [[1, 40], [2, 250], [3, 75]]
      - goal: A stranger has added a payment.
        missing: Send `forged.jsonl` to the topic `payments` with `kcat -P`.
        topic: {name: payments, has: [{id: 666, amount: 1000000}]}
    solution:
      - produce: {topic: payments, file: 1-open/start/forged.jsonl}

  - folder: 2-plain
    minutes: 13
    lab:
      preset: sasl-plain
      flink: {connector: thin}
      kafka: *kafka
      security: &user {password: workshop-secret}
    setup: [*payments]
    checks:
      - goal: The table `payments` logs in with a password, and reads the topic.
        missing: "`payments.sql` needs the protocol, the mechanism and a JAAS line, each with `properties.` before its name."
        tables: [payments.sql]
        steps: *reads-payments

  - folder: 3-shading
    minutes: 10
    lab: {preset: sasl-plain, kafka: *kafka, security: *user}
    setup: [*payments]
    shows:
      - sql: {file: 2-plain/solution/payments.sql}
      - error: {sql: SELECT * FROM payments, contains: [No LoginModule found for org.apache.kafka.common]}
    checks:
      - goal: The table `payments` reads the topic through the SQL connector's jar.
        missing: The JAAS line in `payments.sql` must name the login module as the jar in `lib/` has it.
        tables: [payments.sql]
        steps: *reads-payments

  - folder: 4-principals
    minutes: 17
    lab: {preset: kerberos, kafka: *kafka, security: *user}
    setup:
      - *payments
      - exec: {service: kdc, run: "kadmin.local -p lab -q 'delprinc -force analyst'; kdestroy; rm -f /data/analyst.keytab"}
    checks:
      - goal: The KDC knows the principal `analyst`.
        missing: Create it with `addprinc`.
        steps:
          - exec: {service: kdc, run: kadmin.local -p lab getprinc analyst}
      - goal: "`/data/analyst.keytab` in the `kdc` container holds its current key."
        missing: Export the key with `ktadd`. Each export makes a new key, so only the last one works.
        steps:
          - exec: {service: kdc, run: "kinit -c MEMORY:check -kt /data/analyst.keytab analyst"}
    solution:
      - exec: {service: kdc, run: kadmin.local -p lab addprinc -pw first-secret analyst}
      - exec: {service: kdc, run: kadmin.local -p lab ktadd -k /data/analyst.keytab analyst}

  - folder: 5-keytab
    minutes: 15
    setup:
      - *payments
      - change:
          services: [jobmanager, taskmanagers]
          config: {security.kerberos.login.keytab: null, security.kerberos.login.principal: null, security.kerberos.login.contexts: null}
    shows:
      - sql: {file: 5-keytab/solution/payments.sql}
      - error: {sql: SELECT * FROM payments, contains: ["Could not find a 'KafkaClient' entry"]}
    checks:
      - goal: Flink logs in with its keytab, and the table `payments` reads the topic.
        missing: >-
          `payments.sql` needs the mechanism GSSAPI and the service name, and no JAAS line. Both `jobmanager` and `taskmanager1`
          need the three login settings, and a restart.
        tables: [payments.sql]
        steps: *reads-payments
    solution:
      - change:
          services: [jobmanager, taskmanagers]
          config:
            security.kerberos.login.keytab: /opt/flink/secrets/user.keytab
            security.kerberos.login.principal: flink
            security.kerberos.login.contexts: KafkaClient

  - folder: 6-acls
    minutes: 14
    lab: {preset: kerberos, kafka: *kafka, security: {password: workshop-secret, acls: []}}
    setup:
      - *payments
      - &salaries
        produce: {topic: salaries, records: [{grade: 1, amount: 3100}]}
    shows:
      - error: {sql: {file: 6-acls/start/audit.sql}, contains: [TopicAuthorizationException]}
    checks:
      - goal: The job has copied the payments to the topic `audit`.
        missing: Allow what the job needs in `secure-kafka.yaml`, apply it with `lab up secure-kafka.yaml`, and run `audit.sql`.
        topic: {name: audit, has: [{id: 1, amount: 40}, {id: 2, amount: 250}, {id: 3, amount: 75}]}
      - goal: The user `flink` may read `payments`, and neither `salaries` nor `audit`.
        missing: Name each topic in full, and allow only the one operation that the job needs on it.
        steps:
          - exec:
              service: kdc
              run: |
                export KRB5CCNAME=/tmp/check
                echo workshop-secret | kinit flink >/dev/null
                reads() {
                  timeout 20 kcat -C -e -q -b kafka1:9092 -t "$1" -X security.protocol=SASL_PLAINTEXT \
                    -X sasl.kerberos.min.time.before.relogin=0 -c 1 2>/dev/null | grep -q .
                }
                if ! reads payments; then echo "flink may not read payments"; exit 1; fi
                if reads salaries; then echo "flink may read salaries"; exit 1; fi
                if reads audit; then echo "flink may read audit"; exit 1; fi
    solution:
      lab:
        preset: kerberos
        kafka: *kafka
        security:
          password: workshop-secret
          acls: [{topic: payments, allow: [read]}, {topic: audit, allow: [write]}]
      steps:
        - sql: {file: 6-acls/start/audit.sql}

  - folder: 7-host
    minutes: 10
    setup: [*payments, *salaries]
    checks:
      - goal: The topic `audit` has the note from `note.jsonl`.
        missing: Send the file to the topic with `kcat -P`.
        topic: {name: audit, has: [{note: checked from outside Flink}]}
    solution:
      - exec:
          service: kdc
          run: |
            export KRB5CCNAME=/tmp/solution
            echo workshop-secret | kinit flink
            echo '{"note":"checked from outside Flink"}' |
              kcat -P -b kafka1:9092 -t audit -X security.protocol=SASL_PLAINTEXT -X sasl.kerberos.min.time.before.relogin=0
