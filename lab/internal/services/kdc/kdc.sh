# Starts the MIT KDC, after making the principals if their list is new.
set -e
umask 077
cd /etc/krb5kdc
if [[ ! -f /data/principals ]]; then
  rm -f /data/principal* /data/stash
  kdb5_util create -s -P "$(<master-password)" >/dev/null
fi
if ! cmp -s principals /data/principals; then
  # Its output would repeat the passwords.
  kadmin.local -p lab <principals >/dev/null 2>&1
  cp principals /data/principals
fi
if [[ -f environment ]]; then
  set -a
  . ./environment
fi
exec krb5kdc -n
