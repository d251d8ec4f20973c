#include "starter/draft.h"

enum {
    UNKNOWN_ELEMENT_BYTES = 16, /* behind a pointer to void or to an incomplete type */
    LARGEST_VALUE_BYTES = 4096,
};

const FillInfo fill_table[FILL_COUNT] = {
    [FILL_RANDOM] = {"random", "random", .is_random = true},
    [FILL_SMALL] = {"{from: 0, to: 15}", "range", .to = 15, .is_random = true},
    [FILL_FRACTION] = {"{from: 0, to: 1}", "range", .to = 1, .is_random = true},
    [FILL_INDEX] = {"index", "index"},
    [FILL_ONES] = {"ones", "ones"},
    [FILL_ZERO] = {"zero", "zero"},
    [FILL_HIGHEST] = {"{value: 15}", "range", .from = 15, .to = 15},
};

const char *lasting_text(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return g_intern_string(text);
}

Draft draft_copy(const Draft *draft)
{
    Draft copy = *draft;
    copy.slots = g_memdup2(draft->slots, draft->count * sizeof *draft->slots);
    return copy;
}

void draft_clear(Draft *draft)
{
    g_clear_pointer(&draft->slots, g_free);
}

unsigned draft_longest_side(const Draft *draft)
{
    unsigned longest = 0;
    for (unsigned d = 1; d < 3; d++) {
        if (draft->local[d] > draft->local[longest])
            longest = d;
    }
    return longest;
}

uint64_t draft_tile(const Draft *draft)
{
    return draft->per_item * draft->local[draft_longest_side(draft)];
}

uint64_t draft_length(const Draft *draft)
{
    return draft_tile(draft) * (draft->spread ? FIRST_GROUPS : 1);
}

Scale draft_scale(const Draft *draft, uint64_t n)
{
    uint64_t tile = draft_tile(draft);
    return (Scale){.n = n,
                   .groups = draft->spread ? (n + tile - 1) / tile : 1,
                   .wg = draft->local[0],
                   .wg_y = draft->local[1]};
}

/* A struct travels as words of its own alignment, which gives it the right size. */
static void make_opaque(Slot *slot, uint64_t size, uint64_t alignment)
{
    const char *word = alignment == 1 ? "uchar" : alignment == 2 ? "ushort" : "uint";
    slot->is_opaque = true;
    vector_type_find(word, &slot->type, NULL);
    slot->words = size / slot->type.scalar->size;
}

static bool read_image(const CType *type, const Clues *clues, Slot *slot)
{
    static const struct {
        const char *name, *kind;
        cl_mem_object_type type;
    } kinds[] = {{"image1d_t", "1d", CL_MEM_OBJECT_IMAGE1D},
                 {"image1d_buffer_t", "1d-buffer", CL_MEM_OBJECT_IMAGE1D_BUFFER},
                 {"image2d_t", "2d", CL_MEM_OBJECT_IMAGE2D},
                 {"image2d_array_t", "2d-array", CL_MEM_OBJECT_IMAGE2D_ARRAY},
                 {"image3d_t", "3d", CL_MEM_OBJECT_IMAGE3D}};
    const Type *channel = g_hash_table_lookup(clues->pixels, slot->name);

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_str_equal(type->name, kinds[i].name)) {
            slot->image = kinds[i].kind;
            slot->image_type = kinds[i].type;
        }
    }
    slot->kind = ARGUMENT_BUFFER;
    slot->type = (VectorType){channel ? channel : &type_float, 4};
    return slot->image != NULL;
}

static const char *name_type(const CType *type)
{
    if (*type->name || !type->element)
        return type->name;
    return lasting_text("%s%s", name_type(type->element), type->kind == CTYPE_POINTER ? "*" : "[]");
}

bool slot_read(const Ast *parameter, const Clues *clues, Slot *slot)
{
    const CType *type = parameter->type;

    *slot = (Slot){
        .kind = ARGUMENT_VALUE, .name = parameter->name, .declared = name_type(type), .words = 1};
    if (type->kind == CTYPE_IMAGE)
        return read_image(type, clues, slot);
    if (type->kind == CTYPE_SAMPLER) {
        slot->kind = ARGUMENT_SAMPLER;
        slot->type = (VectorType){&type_uint, 1};
        return true;
    }
    if (type->kind == CTYPE_POINTER) {
        type = type->element;
        slot->kind = type->space == SPACE_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_BUFFER;
    }

    uint64_t size = ctype_size(type);
    if (type->kind == CTYPE_ENUM && size)
        slot->type = (VectorType){&type_uint, 1};
    else if (type->number && type->kind != CTYPE_ATOMIC)
        slot->type = (VectorType){type->number, MAX(type->lanes, 1)};
    else if (size)
        make_opaque(slot, size, ctype_alignment(type));
    else
        make_opaque(slot, UNKNOWN_ELEMENT_BYTES, UNKNOWN_ELEMENT_BYTES);
    return slot->kind != ARGUMENT_VALUE ||
           (type->kind != CTYPE_HANDLE && size && size <= LARGEST_VALUE_BYTES);
}
