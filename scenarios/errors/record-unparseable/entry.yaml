title: A record is not in the table's format
error: Failed to deserialize consumer record
cause: >-
  One record on the topic cannot be parsed as the table's format and columns. The job fails on it, and after a restart
  reads the same record again.
fix: >-
  Set 'json.ignore-parse-errors' or 'csv.ignore-parse-errors' to 'true' to skip such records, or start after this one.
  If every record fails, correct the format or the column types.
check: The causes below that line come from a parser, not from an operator further on in the job.
signs:
  - text: ["Failed to deserialize {JSON|CSV row|Avro record}", "Corrupt {Debezium|Canal|Maxwell|Ogg} JSON message"]
  - text: [JsonParseException, MismatchedInputException, CsvMappingException, Malformed data. Length is negative]
    near: [Failed to deserialize consumer record]
    unless: [ExceptionInChainedOperatorException]
    within: 8000
  # The connector also wraps in these words any failure of the operators chained to the source.
  - means: symptom
    text: [Failed to deserialize consumer record]
    unless: [ExceptionInChainedOperatorException, Could not forward element to next operator]
    within: 8000
