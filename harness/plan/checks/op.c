#include "plan/checks/oracle.h"

const Shape shape_op = {.scalar = SCALAR_TEXT, .words = op_names};

Op fold_plan(Planner *planner, const Node *op, const Type *from, const Type *to)
{
    Op found = (Op)planner_word(planner, op, op_names);
    bool converts = found == OP_SUM && (from->kind != TYPE_FLOAT || to->kind == TYPE_FLOAT);
    planner_require(planner, from == to || converts, op, "cannot take the %s of %s as %s",
                    op_names[found], from->name, to->name);
    planner_require(planner, found != OP_INTERVAL || to == &type_ulong, op,
                    "intervals are of type ulong, not %s", to->name);
    return found;
}
