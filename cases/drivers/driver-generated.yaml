# Random programs, held against an interpreter: see docs/driver-suites.md.
format: 1
suite: driver-generated
timeout: 5

cases:
  - name: random
    programs: [200, 2000, 20000]
    steps: [generate: program]

  # The widths take turns, from 4 to 128.
  - name: sub-groups
    programs: [18, 600, 6000]
    sub-group-sizes: 4 << program % 6
    steps: [generate: program]
