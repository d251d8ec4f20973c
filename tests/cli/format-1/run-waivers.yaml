# Failures to expect. Give each its true reason, and widen the ids with * where it fits.

- reason: "Not yet explained: 'out' does not fold to the sum of 'in'"
  device: "pthread-skylake-avx512-AMD EPYC"
  driver: "3.1+debian"
  kind: ["mismatch"]
  case:
    - "sums/lossy/n=8,pattern=ones,lossy=1"
