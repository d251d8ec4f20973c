# Mutants that survive because they behave as the original does. The reasons are model-labelled.
- reason: the other operand of & is still unsigned, so the shift is too, and wrapped sums keep their bits
  mutants:
    - 'digit_of: static inline uint digit_of(uint key, «uint → int» mask, int shift)'

- reason: adding and subtracting 2^31 are the same modulo 2^32
  mutants:
    - 'digit_of: key = key >> 31 ? -key : key «+ → -» 0x80000000;'

- reason: the contract keeps this value at 64 or below
  mutants:
    - 'digit_of: static inline uint digit_of(uint key, uint mask, «int → char» shift)'
    - 'radix_hist: local «int → char» counts[DIGITS][ITEMS];'
    - 'radix_hist: «size_t → uchar» item = get_local_id(0);'
    - 'radix_hist: for («int → char» digit = 0; digit < DIGITS; digit++)'
    - 'radix_hist: for («int → char» owner = 0; owner < ITEMS; owner++) {'
    - 'radix_glob_scan: «size_t → uchar» digit = get_group_id(0);'
    - 'excl_scan_bins: «size_t → uchar» digit = get_local_id(0);'
    - 'excl_scan_bins: for («size_t → uchar» lower = 0; lower < digit && lower < DIGITS; lower++)'
    - 'remap: «uint → uchar» digit = digit_of(src[i], mask, shift);'

- reason: a longer span still covers every block once
  mutants:
    - 'radix_glob_scan: int span = (num_blocks + SCAN_ITEMS «- → +» 1) / SCAN_ITEMS;'
    - 'radix_glob_scan: int span = (num_blocks + SCAN_ITEMS - «1 → 0») / SCAN_ITEMS;'

- reason: no item is as far along as 256, so the extra turn adds nothing
  mutants:
    - 'radix_glob_scan: for (int gap = 1; gap «< → <=» SCAN_ITEMS; gap *= 2) {'

- reason: there is only one group
  mutants:
    - 'excl_scan_bins: size_t digit = «get_local_id → get_global_id»(0);'

- reason: >
    each item also places the next item's first pair, where that item places it; audit notes such
    stores, but they change no result
  mutants:
    - 'remap: for (size_t i = first; i «< → <=» first + PER_ITEM && i < num_el; i++) {'
