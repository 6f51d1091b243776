lab: {preset: sasl-plain, flink: {version: 1.18.0}, kafka: {version: 3.3.1}}
change: The JAAS line has a backslash before each double quote.
break:
  replace:
    - {old: '"', new: '\"'}
