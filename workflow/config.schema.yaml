$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required: [dbnsfp, clinvar]
properties:
  dbnsfp: {type: [string, array], items: {type: string}, minItems: 1}
  clinvar: {type: string}
  output: {type: string, default: results}
  metarnn: {type: string, default: metarnn}
  features: {type: string, default: dbnsfp4}
  label_options: {type: array, items: {type: [string, number]}, default: []}
  training: {type: string, default: snv}
  set: {type: array, items: {type: string}, default: []}
  train_device: {type: string, default: cpu}
  train_minutes: {type: integer, minimum: 1, default: 480}
  score_device: {type: string, default: cpu}
  score_minutes: {type: integer, minimum: 1, default: 240}
  gpu_partition: {type: string}
  shards: {type: integer, minimum: 1, default: 8}
  text: {type: boolean, default: true}
