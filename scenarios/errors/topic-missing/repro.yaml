lab: {preset: plaintext}
change: The source's topic is misspelt.
break:
  replace:
    - {old: "'topic' = 'orders'", new: "'topic' = 'order'"}
