lab: {preset: kerberos, flink: {version: 1.17.1, connector: thin}, kafka: {version: 1.1.1}}
change: Flink's configuration has no Kerberos login.
break:
  steps:
    - change:
        config:
          security.kerberos.login.keytab: null
          security.kerberos.login.principal: null
          security.kerberos.login.contexts: null
