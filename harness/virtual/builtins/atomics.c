/* The atomics of OpenCL C 1.x and of 2.0, with those of cl_ext_float_atomics. */
#include "builtins/memory_model.h"
#include "builtins/operations.h"

typedef enum {
    DEED_LOAD,
    DEED_STORE,
    DEED_EXCHANGE,
    DEED_OPERATE,
    DEED_COMPARE,         /* it is given what it expects, and returns what it found */
    DEED_COMPARE_THROUGH, /* it has a pointer for both, and returns whether they were the same */
} Deed;

typedef struct {
    const char *name; /* without "atomic_" or "atom_", and without "_explicit" */
    Deed deed;
    unsigned operand_count; /* without orders and scope; the last is the value to store or add */
    bool is_legacy;
    Operation operation;
    uint64_t value; /* if there is no operand for it */
} Form;

static const Form forms[] = {
    {"inc", DEED_OPERATE, 1, .is_legacy = true, .operation = OPERATION_ADD, .value = 1},
    {"dec", DEED_OPERATE, 1, .is_legacy = true, .operation = OPERATION_SUB, .value = 1},
    {"xchg", DEED_EXCHANGE, 2, .is_legacy = true},
    {"cmpxchg", DEED_COMPARE, 3, .is_legacy = true},
    {"load", DEED_LOAD, 1},
    {"store", DEED_STORE, 2},
    {"exchange", DEED_EXCHANGE, 2},
    {"compare_exchange_strong", DEED_COMPARE_THROUGH, 3},
    {"compare_exchange_weak", DEED_COMPARE_THROUGH, 3},
    {"flag_test_and_set", DEED_EXCHANGE, 1, .value = 1},
    {"flag_clear", DEED_STORE, 1, .value = 0},
};

typedef struct {
    Builtin call;
    Form form;
    bool heeds_result;
} AtomicCall;

/* What one work-item asks of the word. */
typedef struct {
    const AtomicCall *call;
    Word value, expected;
} Request;

static bool compares(Deed deed)
{
    return deed == DEED_COMPARE || deed == DEED_COMPARE_THROUGH;
}

static bool update(const Atomic *atomic, Word *word)
{
    const Request *request = atomic->context;
    const Form *form = &request->call->form;

    if (compares(form->deed) && word->bits != request->expected.bits)
        return false;
    if (form->deed == DEED_OPERATE)
        *word = operate(form->operation, request->call->call.types[1], *word, request->value);
    else
        *word = request->value;
    return true;
}

static const char *name_of(Order order)
{
    if (order == ORDER_ACQ_REL)
        return "memory_order_acq_rel";
    return order == ORDER_ACQUIRE ? "memory_order_acquire" : "memory_order_release";
}

/* What only loads cannot release, and what only stores cannot acquire. */
static void forbid(const Builtin *call, Order order, Order forbidden, const char *role)
{
    if (order != ORDER_SEQ_CST && order & forbidden)
        report_invalid(call, 0, "is given %s, which is no order for %s", name_of(order), role);
}

static void read_orders(const AtomicCall *atomic_call, const Value *values, Atomic *atomic)
{
    const Builtin *call = &atomic_call->call;
    const Form *form = &atomic_call->form;
    unsigned next = form->operand_count + 1;

    atomic->order = order_operand(call, values, next++, ORDER_SEQ_CST);
    atomic->failure_order = atomic->order;
    if (form->deed == DEED_LOAD) {
        forbid(call, atomic->order, ORDER_RELEASE, "a load");
    } else if (form->deed == DEED_STORE) {
        forbid(call, atomic->order, ORDER_ACQUIRE, "a store");
    } else if (form->deed == DEED_COMPARE_THROUGH) {
        atomic->failure_order = order_operand(call, values, next++, ORDER_SEQ_CST);
        forbid(call, atomic->failure_order, ORDER_RELEASE, "a comparison that fails");
    }
    atomic->scope = scope_operand(call, values, next, SCOPE_DEVICE);
}

/* A comparison is a branch, unless written bits already differ. */
static void check_comparison(const Builtin *call, Word found, Word expected)
{
    Word difference = {found.bits ^ expected.bits, found.unwritten | expected.unwritten};

    if (truth_of(difference).unwritten)
        machine_use_unwritten(call->site, ACTION_BRANCH);
}

static Word compare_through(const Builtin *call, Word pointer, const Atomic *atomic, Word *expected)
{
    size_t size = atomic->size;

    if (!check_address(call, pointer))
        return (Word){.bits = true};
    machine_read(call->site, pointer.bits, size, size, &expected->bits, &expected->unwritten);

    Word found = machine_atomic(call->site, atomic);
    check_comparison(call, found, *expected);
    if (found.bits != expected->bits)
        machine_write(call->site, pointer.bits, size, size, &found.bits, &found.unwritten);
    return (Word){.bits = found.bits == expected->bits};
}

static void run_atomic(const Builtin *call, Value *values)
{
    const AtomicCall *atomic_call = (const AtomicCall *)call;
    const Form *form = &atomic_call->form;
    Word pointer = operand(call, values, 1);
    Request request = {.call = atomic_call, .value.bits = form->value};
    Atomic atomic = {
        .pointer = pointer.bits,
        .size = call->types[1].size,
        .scope = SCOPE_DEVICE,
        .reads = form->deed != DEED_STORE,
        .heeds_result = atomic_call->heeds_result,
        .update = form->deed == DEED_LOAD ? NULL : update,
        .context = &request,
    };

    if (!form->is_legacy)
        read_orders(atomic_call, values, &atomic);
    if (form->operand_count > 1)
        request.value = operand(call, values, form->operand_count);
    if (points_into(pointer.bits, SPACE_PRIVATE))
        report_invalid(call, pointer.bits, "is given a pointer to private memory");

    Word result;
    if (!check_address(call, pointer)) {
        result = (Word){0};
    } else if (form->deed == DEED_COMPARE_THROUGH) {
        result = compare_through(call, operand(call, values, 2), &atomic, &request.expected);
    } else if (form->deed == DEED_COMPARE) {
        request.expected = operand(call, values, 2);
        result = machine_atomic(call->site, &atomic);
        check_comparison(call, result, request.expected);
    } else {
        result = machine_atomic(call->site, &atomic);
    }

    bool returns_bool = call->types[0].size == 1;
    set_result(call, values, returns_bool ? truth_of(result) : result);
}

/* This store is not atomic, so it races with atomics too. */
static void initialize(const Builtin *call, Value *values)
{
    write_through(call, operand(call, values, 1), call->types[1], &values[2]);
}

static const Function plain_functions[] = {
    {"atomic_init", 2, initialize, .effects.written_operands = WRITES(1)},
};

static bool read_form(const char **name, Form *form)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        *form = forms[i];
        if (skip(name, form->name))
            return true;
    }
    *form = (Form){.deed = DEED_OPERATE, .operand_count = 2, .is_legacy = !skip(name, "fetch_")};
    return read_operation(name, &form->operation);
}

static Effects effects_of(const Form *form, const CallSite *site)
{
    Effects effects = {.is_atomic = true, .compares = compares(form->deed)};

    if (form->deed == DEED_LOAD)
        return effects;
    effects.written_operands = WRITES(1) | (form->deed == DEED_COMPARE_THROUGH ? WRITES(2) : 0);
    if (site->operand_count > form->operand_count)
        effects.releases = may_release(site->operands[form->operand_count]);
    else
        effects.releases = !form->is_legacy;
    return effects;
}

Builtin *bind_atomic(const Builtin *draft, const CallSite *site)
{
    const char *name = draft->name;
    Type word = draft->types[1];
    Form form;

    if (!word.is_pointer || word.size < sizeof(uint32_t))
        return NULL;
    if (!(skip(&name, "atomic_") || skip(&name, "atom_")) || !read_form(&name, &form))
        return BIND_FROM(draft, plain_functions);
    skip(&name, "_explicit");
    if (*name || draft->operand_count < form.operand_count)
        return NULL;

    AtomicCall *atomic = new_call(draft, run_atomic, sizeof *atomic);
    atomic->call.effects = effects_of(&form, site);
    atomic->call.effects.overwrites = form.deed == DEED_EXCHANGE || form.deed == DEED_STORE ||
                                      (form.deed == DEED_OPERATE && word.kind == KIND_FLOAT);
    atomic->form = form;
    atomic->heeds_result = site->heeds_result || form.deed == DEED_COMPARE_THROUGH;
    return &atomic->call;
}
