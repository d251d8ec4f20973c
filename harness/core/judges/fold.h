/* Folds elements as a scan or a reduction does, and says which results a right kernel can give. */
#pragma once

#include "core/judges/mismatches.h"

typedef struct {
    Op op;
    const Type *type;
    bool flushes;  /* whether the device may turn denormals into zero */
    uint64_t bits; /* the result, unless it is a float sum */
    /* Of a float sum: */
    uint64_t terms;                 /* that are finite and not zero */
    bool products;                  /* whether each term was rounded once already */
    int finest;                     /* every term is a multiple of 2 to this power */
    long double positive, negative; /* the finite terms of each sign, added up */
    long double special;            /* the infinities and NaNs, added up */
    long double flushable;          /* the size of the products that have a denormal factor */
} Fold;

/* The fold of nothing: its `bits` are the identity. */
Fold fold_start(Op op, const Type *type, const Evidence *evidence);

/* Adds an element of the type `from`. Integer sums wrap; min and max pass over NaNs. */
void fold_add(Fold *fold, const Type *from, uint64_t bits);

/* Adds the product of two elements to a sum. */
void fold_add_product(Fold *fold, const Type *a_type, uint64_t a, const Type *b_type, uint64_t b);

/* The nearest element to the true result. */
uint64_t fold_result(const Fold *fold);

/* If some order of addition overflows, no result can be called wrong: this then makes the case an
 * error and returns false. */
bool fold_can_judge(const Fold *fold, Outcome *outcome);

/* Whether a right kernel can give the element `got` for `fold`. */
bool fold_allows(const Fold *fold, uint64_t got);

/* Whether a right kernel can give partial results that fold to `got`. */
bool fold_agrees(const Fold *fold, const Fold *got);

/* What to add to a wrong element's row, or NULL. */
char *fold_remark(const Fold *fold, uint64_t got);

/* Adds element `i` of a slice, which is `got`, with that remark. */
void fold_add_mismatch(const Fold *fold, Mismatches *wrong, uint64_t slice, uint64_t i,
                       uint64_t got);

void fold_count_blindness(const Fold *fold, Blindness *blindness);
void fold_report_blindness(Blindness blindness, const Mismatches *wrong);
