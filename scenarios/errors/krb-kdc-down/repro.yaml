lab: {preset: kerberos}
change: The KDC is paused.
prepare:
  steps:
    - change:
        replace: {file: conf/krb5.conf, old: "[libdefaults]", new: "[libdefaults]\n    kdc_timeout = 1000\n    max_retries = 2"}
break:
  steps:
    - fault: {pause: kdc}
fix:
  steps:
    - {name: Let the KDC run again, fault: {resume: kdc}}
shortened: The wait for the KDC is shortened from 90 s to 2 s. The message is the same.
