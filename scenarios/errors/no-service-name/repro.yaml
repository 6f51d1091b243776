lab: {preset: kerberos}
change: The tables have no Kerberos service name.
break:
  drop: [sasl.kerberos.service.name]
