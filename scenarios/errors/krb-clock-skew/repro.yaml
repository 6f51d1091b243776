lab: {preset: kerberos}
change: The KDC's clock is an hour ahead.
prepare:
  steps:
    - change:
        services: [kdc]
        write:
          environment: |
            # The KDC's clock is shifted by what /data/clock says, such as +1h.
            export LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketime.so.1) FAKETIME_TIMESTAMP_FILE=/data/clock FAKETIME_NO_CACHE=1
    # Only pre-authentication sends the KDC a timestamp to check.
    - exec: {service: kdc, run: kadmin.local -p lab modprinc +requires_preauth flink}
break:
  steps:
    - exec: {service: kdc, run: echo +1h > /data/clock}
fix:
  steps:
    - name: Set the KDC's clock right
      exec: {service: kdc, run: echo +0 > /data/clock}
