title: PostgreSQL 15, with Flink's JDBC connector
version: "15"

options:
  database: {default: lab, about: The name of the database.}
  username: {default: flink, about: The user that owns it. It is a superuser.}
  password: {secret: true, about: The user's password.}
  init:
    folder: /lab/init
    extension: .sql
    about: SQL files that run in their order when the database is made.
    notice: >-
      The init files of ${name} have changed. They run only when the database is made,
      so to use them, start afresh with `lab down --purge`.

packages: [postgresql-15]
user: postgres
command: [bash, /lab/start.sh]
files:
  /lab/start.sh: start.sh
  /lab/query.sh: query.sh
environment:
  PGDATABASE: ${database}
  PGUSER: ${username}
  PGPASSWORD: ${password}
  PGTZ: UTC
data: /var/lib/postgresql
ports: [5432]
# The server listens on TCP only once the init files have run.
ready: [/usr/lib/postgresql/15/bin/pg_isready, --host, 127.0.0.1]

table:
  url: jdbc:postgresql://${name}:5432/${database}
  username: ${username}
  password: ${password}
connect:
  PGHOST: 127.0.0.1
  PGPORT: ${port}
  PGDATABASE: ${database}
  PGUSER: ${username}
  PGPASSWORD: ${password}
  JDBC_URL: jdbc:postgresql://127.0.0.1:${port}/${database}
sql: [/usr/lib/postgresql/15/bin/psql, --no-psqlrc, --set, ON_ERROR_STOP=1, --file, "-"]
query: [bash, /lab/query.sh]
outageErrors:
  - terminating connection
  - the database system is
  - This connection has been closed
  - An I/O error occurred
  - EOFException

jars:
  - org.postgresql:postgresql:42.7.15
  - {flink: 1.17, add: "org.apache.flink:flink-connector-jdbc:3.1.2-1.17"}
  - {flink: 1.18, add: "org.apache.flink:flink-connector-jdbc:3.2.0-1.18"}
  - {flink: 1.20, add: "org.apache.flink:flink-connector-jdbc:3.3.0-1.20"}
  - flink: 2
    add:
      - org.apache.flink:flink-connector-jdbc-core:4.1.0-2.2
      - org.apache.flink:flink-connector-jdbc-postgres:4.1.0-2.2
      - io.openlineage:openlineage-java:1.32.0
      - io.openlineage:openlineage-sql-java:1.32.0
checksums:
  org.postgresql:postgresql:42.7.15: 9776fca62dfc84f312d5c1aff9791f6f3cf56d518a8eca4a3a8dca7a95ef8881
  org.apache.flink:flink-connector-jdbc:3.1.2-1.17: ad9c8487af80abcebff83bfc8acc9f58d174b605cfc0b5379a5a263cb5ede45d
  org.apache.flink:flink-connector-jdbc:3.2.0-1.18: da5aae90f8ada4bca4f6f7e696a9c75b44a4b3272c9e1ba072ff66a3a858c0b9
  org.apache.flink:flink-connector-jdbc:3.3.0-1.20: 50d243cf0e1aac67c2c81c9fb2e9b32bb7d7124b9594df009efa8122e3df1c75
  org.apache.flink:flink-connector-jdbc-core:4.1.0-2.2: f8357ab799095e6486315db4019edf63ced762bc8c2eaa63614c7b962755564b
  org.apache.flink:flink-connector-jdbc-postgres:4.1.0-2.2: ae6da5769d932123606f1b9e03d90d57cde9c1d0144df6ffa64a9701afb86d6b
  io.openlineage:openlineage-java:1.32.0: d575b68bf72996e34d59013c9e877c19c0eea876fcccd49e246287048d09a54b
  io.openlineage:openlineage-sql-java:1.32.0: 39e9be8f94c64d975eeb2c407937897e9654b69c0f7de3ba4cd47c946e7cf37c
