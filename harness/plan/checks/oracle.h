/* An oracle is a key under `check`. It reads its part of the suite, and plans calls of the judges
 * in core/judges/. Each is one file and a row in oracles.c. */
#pragma once

#include "plan/format.h"
#include "plan/planner.h"

typedef struct {
    Field field;
    void (*plan)(Planner *planner, const Node *node);
} Oracle;

extern const Oracle oracle_sort, oracle_scan, oracle_reduce, oracle_histogram, oracle_unchanged,
    oracle_equals, oracle_same, oracle_anything, oracle_reference, oracle_top_k,
    oracle_reproducible;

/* NULL past the last. */
const Field *oracle_field(size_t index);

/* Plans the group's checks, and then the checks that every case gets. */
void planner_checks(Planner *planner);

/* A check that `output` holds this content. */
Comparison *planner_expect(Planner *planner, View output, const Content *content,
                           Tolerance tolerance);

/* `members` describes `Settings`, so that a reproducer can spell the same call. */
#define PLAN_CHECK(planner, judge, Settings, members, settings)                                    \
    g_array_append_vals((planner)->plan->checks,                                                   \
                        &(Check){judge, settings, #judge, #Settings, members}, 1)

/* clang-format off */
#define MEMBER(Settings, name)                                                                     \
    {#name, offsetof(Settings, name),                                                              \
     _Generic(((Settings *)0)->name, View: MEMBER_VIEW, bool: MEMBER_FLAG, double: MEMBER_REAL,    \
              unsigned: MEMBER_UNSIGNED, uint64_t: MEMBER_UINT64)}
#define MEMBER_OP(Settings) {"op", offsetof(Settings, op), MEMBER_OPERATION}
/* clang-format on */

/* ---- Parts that several oracles have (op.c, tolerance.c) ---- */

extern const Shape shape_op;

/* Reads `op`, which must suit elements of the types `from` and `to`. */
Op fold_plan(Planner *planner, const Node *op, const Type *from, const Type *to);

extern const Field tolerance_fields[];
extern const Member comparison_members[];

/* Reads those fields, for a comparison that has its `output`. */
void comparison_plan(Planner *planner, const Node *node, Comparison *comparison);
/* Adds contents in the shape of `view` to those that the plan expects, and returns their view. */
View planner_expected(Planner *planner, const View *view, const Content *content);
