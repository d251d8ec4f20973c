/* The changes that may be made to a draft, one at a time. */
#pragma once

#include "starter/draft.h"

typedef enum {
    MOVE_PITCH, /* the value of a parameter that is only multiplied by */
    MOVE_GROUP,
    MOVE_PER_ITEM,
    MOVE_VALUE,
    MOVE_FILL,
} MoveKind;

/* Something about a draft that can be changed. */
typedef struct {
    MoveKind kind;
    size_t slot;
} Knob;

/* Those of the launch, and those of the parameters in `first` and then in `second`. */
GArray *moves_list_knobs(const Subject *subject, const Draft *draft, Parameters first,
                         Parameters second);

void moves_put_first(GArray *knobs, MoveKind kind);

/* A Draft for each other setting of the knob, the likeliest first. */
GArray *moves_list(const Subject *subject, const Draft *draft, Knob knob);

/* Notes in `changed` why it differs from `draft`. `what` follows the old setting in a sentence. */
void moves_explain(const Draft *draft, Draft *changed, Knob knob, const char *what);
