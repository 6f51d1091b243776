title: A record is not in the table's format
error: Failed to deserialize consumer record
cause: >-
  One record on the topic cannot be parsed as the table's format and columns. The job fails on it, and after a restart
  reads the same record again.
fix: >-
  Set 'json.ignore-parse-errors' or 'csv.ignore-parse-errors' to 'true' to skip such records, or start after this one.
  If every record fails, correct the format or the column types.
check: The causes below that line come from a parser, not from an operator further on in the job.
# The connector and the formats wrap in the same words any failure of an operator chained to the source.
signs:
  - text: ["Failed to deserialize {JSON|CSV row|Avro record}", "Corrupt {Debezium|Canal|Maxwell|Ogg} JSON message"]
    unless: &chained [ExceptionInChainedOperatorException, Could not forward element to next operator]
    within: 8000
  - text: [JsonParseException, MismatchedInputException, CsvMappingException, Malformed data. Length is negative]
    near: [Failed to deserialize consumer record]
    unless: *chained
    within: 8000
  - means: symptom
    text: [Failed to deserialize consumer record]
    unless: *chained
    within: 8000
