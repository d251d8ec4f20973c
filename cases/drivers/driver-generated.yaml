# Random programs, held against an interpreter: see docs/driver-suites.md.
format: 1
suite: driver-generated
timeout: 5

cases:
  - name: random
    programs: [200, 2000, 20000]
    steps: [generate: program]
