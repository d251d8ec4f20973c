/* The tables that the stages of a radix sort pass on, worked out from the keys, so that each stage
 * can be fed and judged alone. Keys fall into blocks, and a block into equal runs, one per item. */
#pragma once

#include "core/view.h"

typedef enum {
    DIGIT_COUNTS,        /* [block][digit]: the digit's count in the block */
    DIGIT_ITEM_COUNTS,   /* [block][digit][item]: its count in the block's items before this one */
    DIGIT_BLOCK_OFFSETS, /* [block][digit]: its count in the blocks before this one */
    DIGIT_BIN_OFFSETS,   /* [digit]: how many keys have a smaller digit */
} DigitTableKind;

typedef struct {
    DigitTableKind kind;
    View keys; /* one slice */
    unsigned shift, bits;
    uint64_t block, items;
} DigitTable;

uint64_t digit_table_size(const DigitTable *table);

/* The entries, given the bytes of the keys' buffer. The caller frees them. */
uint64_t *digit_table_make(const DigitTable *table, const void *keys);
