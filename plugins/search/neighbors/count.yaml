name: neighbors
doc: Counts the other particles that are nearer than the radius.
fields:
  count: {type: integer}
before: |
  i.count = 0
pair: |
  i.count += 1
