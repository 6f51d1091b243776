CREATE TABLE snapshots (
  event_time TIMESTAMP(3) METADATA FROM 'timestamp',
  `partition` BIGINT METADATA VIRTUAL,
  `offset` BIGINT METADATA VIRTUAL,
  presetBit STRING,
  imageTime STRING,
  imageName STRING,
  behavior STRING,
  imageUri STRING,
  presetId STRING,
  thumbnailWidth BIGINT,
  `size` BIGINT,
  thumbnailSize BIGINT
) WITH (
  'connector' = 'kafka',
  'topic' = 'snapshots',
  'properties.group.id' = 'snapshot-readers',
  'scan.startup.mode' = 'earliest-offset',
  'format' = 'json',
  ${kafka}
);

-- Here the first three columns are ordinary fields, so they become part of the JSON.
CREATE TABLE snapshot_index (
  event_time TIMESTAMP(3),
  `partition` BIGINT,
  `offset` BIGINT,
  presetBit STRING,
  imageTime STRING,
  imageName STRING,
  behavior STRING,
  imageUri STRING,
  presetId STRING,
  thumbnailWidth BIGINT,
  `size` BIGINT,
  thumbnailSize BIGINT
) WITH (
  'connector' = 'kafka',
  'topic' = 'snapshot-index',
  'format' = 'json',
  ${kafka}
);
