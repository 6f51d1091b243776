lab: {preset: plaintext}
change: The source has no start mode, and no group.
break:
  drop: [scan.startup.mode]
