# Failures to expect. Give each its true reason, and widen the ids with * where it fits.

- reason: "Not yet explained: 'out' does not fold to the sum of 'in'"
  device: "Oclgrind Simulator"
  driver: "Oclgrind 21.10"
  kind: ["mismatch"]
  case:
    - "sums/lossy/n=8,pattern=ones,lossy=1"

- reason: "Not yet explained: read-write race in local memory in sum: no barrier(CLK_LOCAL_MEM_FENCE) orders these two accesses"
  device: "Oclgrind Simulator"
  driver: "Oclgrind 21.10"
  kind: ["data-race"]
  case:
    - "sums/racy/n=8,pattern=ones,racy=1"
