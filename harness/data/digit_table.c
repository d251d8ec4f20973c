#include "data/digit_table.h"
#include <glib.h>

uint64_t digit_table_size(const DigitTable *table)
{
    uint64_t digits = UINT64_C(1) << table->bits;
    uint64_t blocks = (table->keys.length + table->block - 1) / table->block;
    if (table->kind == DIGIT_BIN_OFFSETS)
        return digits;
    return blocks * digits * (table->kind == DIGIT_ITEM_COUNTS ? table->items : 1);
}

static void sum_exclusively(uint64_t *entries, uint64_t count, uint64_t stride)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t entry = entries[i * stride];
        entries[i * stride] = sum;
        sum += entry;
    }
}

uint64_t *digit_table_make(const DigitTable *table, const void *keys)
{
    uint64_t size = digit_table_size(table);
    uint64_t digits = UINT64_C(1) << table->bits;
    uint64_t *entries = g_new0(uint64_t, size + 1);
    Slice slice = view_slice(&table->keys, keys, 0);

    for (uint64_t i = 0; i < table->keys.length; i++) {
        uint64_t at = slice_at(&slice, i) >> table->shift & (digits - 1);
        if (table->kind != DIGIT_BIN_OFFSETS)
            at += i / table->block * digits;
        if (table->kind == DIGIT_ITEM_COUNTS)
            at = at * table->items + i % table->block / (table->block / table->items);
        entries[at]++;
    }

    if (table->kind == DIGIT_BIN_OFFSETS)
        sum_exclusively(entries, digits, 1);
    for (uint64_t digit = 0; table->kind == DIGIT_BLOCK_OFFSETS && digit < digits; digit++)
        sum_exclusively(entries + digit, size / digits, digits);
    for (uint64_t row = 0; table->kind == DIGIT_ITEM_COUNTS && row < size; row += table->items)
        sum_exclusively(entries + row, table->items, 1);
    return entries;
}
