lab: {preset: kerberos}
change: krb5.conf allows only DES3 and RC4.
break:
  steps:
    - change:
        replace:
          file: conf/krb5.conf
          old: "[libdefaults]"
          new: "[libdefaults]\n    default_tkt_enctypes = des3-cbc-sha1 rc4-hmac\n    default_tgs_enctypes = des3-cbc-sha1 rc4-hmac"
