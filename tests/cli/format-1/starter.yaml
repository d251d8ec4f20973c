# A starter suite, ready for clvet audit. The types are the compiler's; the sizes and
# values are guesses. Where they differ from your host code, findings may be false.
format: 1
suite: twice
source: twice.cl
cases:
  - name: twice
    matrix:
      n: [64, 128]  # add the awkward lengths, such as 1 and 63
      wg: [64]  # the group size is a guess
    let: {room: 16 * n}  # a guess with slack, which hides overruns: give exact counts
    buffers:  # take the fill off an output, and unwritten elements will show
      in: {type: float, count: room, fill: random}
      out: {type: float, count: room, fill: random}
    steps:
      - kernel: twice
        global: round_up(n, wg)  # a guess: a work-item for each element
        local: wg
        args:
          - in
          - out
          - {uint: n}  # n: a guess
    # clvet run needs a check: sort, scan, reduce, histogram, equals or reference.
    # check: [{reduce: {op: sum, input: INPUT, partials: OUTPUT}}]
