lab: {preset: plaintext}
change: The broker's name is misspelt in the tables.
break:
  replace:
    - {old: "kafka1:9092", new: "kafak1:9092"}
