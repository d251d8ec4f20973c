#include "core/judges/fold.h"

#include <inttypes.h>
#include <stdlib.h>

static Fold fold_input(const Reduce *reduce, const Evidence *evidence, uint64_t slice)
{
    Slice input = slice_in(evidence->before, &reduce->input, slice);
    Slice factors = slice_in(evidence->before, &reduce->factors, slice);
    Fold fold = fold_start(reduce->op, reduce->output.type, evidence);

    for (uint64_t i = 0; i < reduce->input.length; i++) {
        if (factors.type)
            fold_add_product(&fold, input.type, slice_at(&input, i), factors.type,
                             slice_at(&factors, i));
        else
            fold_add(&fold, input.type, slice_at(&input, i));
    }
    return fold;
}

void judge_reduce(const void *settings, const Evidence *evidence)
{
    const Reduce *reduce = settings;
    const View *output = &reduce->output;
    Mismatches wrong = mismatches_of(evidence, output);
    Blindness blindness = {0};

    for (uint64_t k = 0; k < reduce->input.slices; k++) {
        Fold fold = fold_input(reduce, evidence, k);
        uint64_t got =
            type_load(output->type, evidence->after[output->buffer].data, view_index(output, k));
        if (!fold_can_judge(&fold, evidence->outcome))
            break;
        if (!fold_allows(&fold, got))
            fold_add_mismatch(&fold, &wrong, k / output->length, k % output->length, got);
        fold_count_blindness(&fold, &blindness);
    }
    char *what = text_format("is not the input's %s", op_names[reduce->op]);
    mismatches_report(&wrong, RULE_WRONG_ELEMENTS, what);
    fold_report_blindness(blindness, &wrong);
    free(what);
}

typedef struct {
    uint64_t rank;
    bool possible;
} Partial;

static int compare_partials(const void *a, const void *b)
{
    uint64_t x = ((const Partial *)a)->rank;
    uint64_t y = ((const Partial *)b)->rank;
    return (x > y) - (x < y);
}

static Partial *find_partial(Partial *partials, uint64_t count, const Type *type, uint64_t bits)
{
    return bsearch(&(Partial){type_rank(type, bits), false}, partials, count, sizeof *partials,
                   compare_partials);
}

/* The partials in order. One of a min or max is possible if it is an input or the identity. */
static Partial *find_possible(const Reduce *reduce, const Evidence *evidence, uint64_t slice,
                              const Fold *empty)
{
    Slice input = slice_in(evidence->before, &reduce->input, slice);
    Slice got = slice_in(evidence->after, &reduce->output, slice);
    uint64_t count = reduce->output.length;
    bool selects = reduce->op == OP_MIN || reduce->op == OP_MAX;
    Partial *partials = allocate(count, sizeof *partials);

    for (uint64_t i = 0; i < count; i++) {
        uint64_t rank = type_rank(got.type, slice_at(&got, i));
        partials[i] = (Partial){rank, !selects || rank == type_rank(got.type, empty->bits)};
    }
    qsort(partials, count, sizeof *partials, compare_partials);
    for (uint64_t i = 0; selects && i < reduce->input.length; i++) {
        uint64_t bits = slice_at(&input, i);
        Partial *same = find_partial(partials, count, got.type, bits);
        if (!same && empty->flushes && type_is_denormal(got.type, bits))
            same = find_partial(partials, count, got.type, 0);
        if (same)
            same->possible = true;
    }
    return partials;
}

/* Which group gets which element is the kernel's affair, so a single partial is wrong only if no
 * sharing out could give it. */
static Fold fold_partials(const Reduce *reduce, uint64_t slice, Mismatches *wrong)
{
    const View *output = &reduce->output;
    Slice got = slice_in(wrong->evidence->after, output, slice);
    Fold fold = fold_start(reduce->op, output->type, wrong->evidence);
    Partial *partials = find_possible(reduce, wrong->evidence, slice, &fold);
    const uint64_t identity = fold.bits;
    uint64_t with_input = 0;

    for (uint64_t i = 0; i < output->length; i++) {
        uint64_t bits = slice_at(&got, i);
        if (poison_is_float(got.type, bits))
            mismatches_add_text(wrong, slice, i, "a partial result", NULL);
        else if (!find_partial(partials, output->length, got.type, bits)->possible)
            mismatches_add_text(wrong, slice, i, "one of the inputs or the identity", NULL);
        else if (type_rank(got.type, bits) != type_rank(got.type, identity) &&
                 ++with_input > reduce->input.length)
            mismatches_add(wrong, slice, i, identity, "a group without input gives the identity");
        fold_add(&fold, got.type, bits);
    }
    free(partials);
    return fold;
}

static void report_total(const Reduce *reduce, const Evidence *evidence, uint64_t slice,
                         const Fold *wanted, const Fold *got)
{
    const View *output = &reduce->output;
    const Type *type = output->type;
    const char *name = evidence->after[output->buffer].name;
    Slice partials = slice_in(evidence->after, output, slice);
    char *remark = fold_remark(wanted, fold_result(got));
    char *detail = output->slices > 1 ? text_format("slice %" PRIu64 ": ", slice) : NULL;

    text_append(&detail, "expected %s, got %s%s%s", type_format(type, fold_result(wanted)).text,
                type_format(type, fold_result(got)).text, remark ? "; " : "", remark ? remark : "");
    for (uint64_t i = 0; i < output->length && i < 8; i++) {
        uint64_t index = partials.start + i * partials.stride;
        uint64_t bits = slice_at(&partials, i);
        text_append(&detail, "\n%s[%" PRIu64 "] is %s%s", name, index, type_format(type, bits).text,
                    bits == poison_at(type, output->buffer, index) ? "; never written" : "");
    }
    char *what = text_format("%s of '%s'", op_names[reduce->op],
                             evidence->before[reduce->input.buffer].name);
    outcome_add(evidence->outcome, RULE_WRONG_FOLD, (Facts){.object = name, .what = what})->detail =
        detail;
    free(what);
    free(remark);
}

void judge_partials(const void *settings, const Evidence *evidence)
{
    const Reduce *reduce = settings;
    Mismatches wrong = mismatches_of(evidence, &reduce->output);
    Blindness blindness = {0};

    for (uint64_t slice = 0; slice < reduce->input.slices; slice++) {
        Fold wanted = fold_input(reduce, evidence, slice);
        if (!fold_can_judge(&wanted, evidence->outcome))
            break;
        Fold got = fold_partials(reduce, slice, &wrong);
        if (wrong.count == 0 && !fold_agrees(&wanted, &got)) {
            report_total(reduce, evidence, slice, &wanted, &got);
            return;
        }
        fold_count_blindness(&wanted, &blindness);
    }
    char *what = text_format("cannot be parts of the input's %s", op_names[reduce->op]);
    mismatches_report(&wrong, RULE_WRONG_ELEMENTS, what);
    fold_report_blindness(blindness, &wrong);
    free(what);
}
