lab: {preset: kerberos}
change: The tables log in from a ticket cache whose ticket has ended, in place of Flink's keytab.
prepare:
  steps:
    - exec:
        service: kdc
        run: |
          set -e
          kadmin.local -p lab ktadd -norandkey -k /tmp/flink.keytab flink
          kinit -l 2s -k -t /tmp/flink.keytab -c /data/ticket flink
          timeout 30 bash -c 'while klist -s -c /data/ticket; do sleep 0.1; done'
break:
  copy: {data/flink/ticket: data/kdc-LAB.TEST/ticket}
  replace:
    - old: "'format' = 'json'"
      new: |-
        'properties.sasl.jaas.config' = 'com.sun.security.auth.module.Krb5LoginModule required useTicketCache=true ticketCache="/data/ticket" doNotPrompt=true;',
          'format' = 'json'
shortened: The ticket lasts 2 s, where a day is usual.
