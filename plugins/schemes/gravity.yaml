name: gravity
before: |
  i.acceleration += gravity
