viewers:
  - a
