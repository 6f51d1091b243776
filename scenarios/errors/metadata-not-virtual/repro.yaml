lab: {preset: kerberos, flink: {version: 1.17.1, connector: thin}, kafka: {version: 1.1.1}}
change: The offset column of the table that is written to is not VIRTUAL.
prepare:
  replace:
    - old: "CREATE TABLE large_orders (\n"
      new: "CREATE TABLE large_orders (\n  `offset` BIGINT METADATA VIRTUAL,\n"
    - {old: INSERT INTO large_orders, new: "INSERT INTO large_orders (id, amount)"}
break:
  replace:
    - {old: METADATA VIRTUAL, new: METADATA}
