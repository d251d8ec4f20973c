/* What oracles and calls use to read their part of a suite for one case.
 *
 * The first mistake or skip stops the planner. From then on these functions return harmless
 * values, so that a caller reads on without a test after each. */
#pragma once

#include "plan/plan.h"
#include "suite/expr.h"

typedef struct Scope Scope;

typedef struct {
    Plan *plan;
    const DeviceInfo *device;
    Scope *scope;
    GError *error;
    size_t turns, arguments; /* so far */
} Planner;

/* ---- Stopping (planner.c) ---- */

bool planner_going(const Planner *planner);

/* Reports a mistake at `node` unless `holds`, and returns planner_going(). */
bool planner_require(Planner *planner, bool holds, const Node *node, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

void planner_unknown(Planner *planner, const Node *node, const char *what, const char *name,
                     const GPtrArray *valid);
void planner_skip(Planner *planner, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Skips the case unless the device has this extension, or one of several, as in `a or b`. */
void planner_need_extension(Planner *planner, const char *name);

/* ---- Values (planner.c). A NULL node gives `otherwise`. ---- */

#define PLANNER_NEW(planner, Type, count) ARENA_NEW(&(planner)->plan->arena, Type, count)

int64_t planner_number(Planner *planner, const Node *node, int64_t least, int64_t most,
                       int64_t otherwise);
bool planner_flag(Planner *planner, const Node *node, bool otherwise);

/* A number, a list of them or the name of a list. Returns how many were put in `numbers`. */
size_t planner_numbers(Planner *planner, const Node *node, int64_t least, int64_t *numbers,
                       size_t room);

/* The text with `$name` and `${expression}` put in. */
const char *planner_text(Planner *planner, const Node *node, const char *otherwise);

/* The place of the text in `words`, which ends with NULL; 0 for a NULL node. */
size_t planner_word(Planner *planner, const Node *node, const char *const *words);

VectorType planner_type(Planner *planner, const Node *node);

/* The bits of a number or an expression as a value of `type`. */
uint64_t planner_literal(Planner *planner, const Node *node, const Type *type);

/* ---- Buffers (buffers.c) ---- */

/* An empty one, for the caller to describe. */
Buffer *planner_add_buffer(Planner *planner, const char *name);
/* The buffer declared under the name in `node`. It is planned when first named, so a case has only
 * the buffers that it uses. */
Buffer *planner_buffer(Planner *planner, const Node *node);

/* The buffer that a name or a view stands for after the steps so far, for a step that can write it.
 */
Buffer *planner_use(Planner *planner, const Node *node);

/* A shape_view before the first step. */
View planner_start(Planner *planner, const Node *node);

/* Likewise, for a view whose buffer must have a fill. */
View planner_input(Planner *planner, const Node *node);

/* A shape_view after the steps so far. */
View planner_view(Planner *planner, const Node *node);

/* Likewise, for a view that the caller judges and the steps may therefore write. */
View planner_output(Planner *planner, const Node *node);

/* A mistake unless both have as many slices of the same length. */
bool planner_same_shape(Planner *planner, const Node *node, const View *a, const View *b);

/* A mistake unless both have one element type. */
bool planner_same_type(Planner *planner, const Node *node, const View *a, const View *b);

/* The flag for an `access`; 0 for read-write, which is the default. */
cl_mem_flags planner_access(Planner *planner, const Node *node);

/* ---- Layouts (layout.c), contents (content.c), arguments (arguments.c), steps (steps.c) ---- */

/* The layout keys in `node`, over `buffer`. A buffer whose count is 0 gets the count it needs. */
View planner_layout(Planner *planner, const Node *node, Buffer *buffer);

/* A shape_content for the elements of `view`. */
const Content *planner_content(Planner *planner, const Node *node, const View *view);

/* A content of these packed elements, which must last as long as the plan. */
const Content *plan_keep_elements(Plan *plan, const void *elements);

/* How many elements the file that `node` names has. */
uint64_t planner_file_elements(Planner *planner, const Node *node, const Type *type);

/* The bytes of a list of struct members. */
const void *planner_struct(Planner *planner, const Node *members, uint64_t *size);

void planner_arguments(Planner *planner, const Node *args, Launch *launch);

/* Unrolls `steps` into `script`. A NULL `sources` means the group's, or those of --source. */
void planner_script(Planner *planner, const Node *steps, const Node *sources, Script *script);

/* ---- Steps with a file of their own ---- */

void planner_transfer(Planner *planner, const Node *node, Step *step);
/* Also plans the program's buffers and checks. */
void planner_generate(Planner *planner, const Node *node, Step *step);
void planner_probe(Planner *planner, const Node *node, Step *step);

/* ---- Images and samplers (images.c), arrays of structs (structs.c) ---- */

/* Returns how many pixels it has. */
uint64_t planner_image(Planner *planner, const Node *node, VectorType type, Image *image);
Sampler planner_sampler(Planner *planner, const Node *node);
void planner_structs(Planner *planner, const Node *node, Buffer *buffer);
View planner_member(Planner *planner, const Node *node, const Buffer *buffer);

/* ---- For suite_text.c, which spells what the planner reads ---- */

void image_put_keys(GString *out, const Image *image, const Type *type);
void sampler_put(GString *out, Sampler sampler);
extern const char *const transfer_methods[];
