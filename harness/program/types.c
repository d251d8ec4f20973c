#include "program/reader.h"

const char *const space_keywords[] = {
    [SPACE_LOCAL] = "__local",     [SPACE_GLOBAL] = "__global",   [SPACE_CONSTANT] = "__constant",
    [SPACE_PRIVATE] = "__private", [SPACE_GENERIC] = "__generic",
};

enum {
    POINTER_BYTES = 8,
    DEFAULT_ALIGNMENT = 16 /* of an `aligned` attribute without a number */
};

uint64_t ctype_size(const CType *type)
{
    switch (type->kind) {
    case CTYPE_BOOL:
        return 1;
    case CTYPE_NUMBER:
    case CTYPE_ATOMIC:
        return type->number ? type->number->size : 0;
    case CTYPE_VECTOR:
        return (uint64_t)type->number->size * (type->lanes == 3 ? 4 : type->lanes);
    case CTYPE_POINTER:
        return POINTER_BYTES;
    case CTYPE_ARRAY:
        return type->length * ctype_size(type->element);
    default:
        return type->layout ? type->layout->size : 0;
    }
}

uint64_t ctype_alignment(const CType *type)
{
    if (type->asked_alignment)
        return type->asked_alignment;
    if (type->kind == CTYPE_ARRAY)
        return ctype_alignment(type->element);
    return type->layout ? type->layout->alignment : ctype_size(type);
}

bool ctype_is_scalar(const CType *type)
{
    return type->kind == CTYPE_NUMBER || type->kind == CTYPE_BOOL || type->kind == CTYPE_POINTER;
}

const CType *ctype_innermost(const CType *type)
{
    while (type->kind == CTYPE_ARRAY)
        type = type->element;
    return type;
}

uint64_t asked_alignment(const Ast *declaration)
{
    const Ast *attribute = ast_child(declaration, AST_ALIGNED);
    int64_t value = DEFAULT_ALIGNMENT;

    if (attribute && attribute->count)
        ast_evaluate(attribute->children[0], &value);
    return attribute ? (uint64_t)value : 0;
}

static uint64_t round_up(uint64_t number, uint64_t step)
{
    return (number + step - 1) / step * step;
}

void layout_record(Tree *tree, const Ast *record, bool is_union, Layout *layout)
{
    bool is_packed = ast_child(record, AST_PACKED);
    unsigned most = ast_child(record, AST_PRAGMA_PACK) ? packing_at(tree, record->begin) : 0;
    Layout made = {.alignment = MAX(asked_alignment(record), 1),
                   .members = ARENA_NEW(&tree->arena, CMember, record->count)};

    for (size_t i = 0; i < record->count; i++) {
        const Ast *field = record->children[i];
        if (field->kind != AST_FIELD)
            continue;
        uint64_t alignment = ctype_alignment(field->type);
        if (!alignment)
            return;
        if (is_packed || ast_child(field, AST_PACKED))
            alignment = 1;
        alignment = MAX(alignment, asked_alignment(field));
        if (most)
            alignment = MIN(alignment, most);

        uint64_t offset = is_union ? 0 : round_up(made.size, alignment);
        made.members[made.count++] = (CMember){field->name, field->type, offset};
        made.size = MAX(made.size, offset + ctype_size(field->type));
        made.alignment = MAX(made.alignment, alignment);
    }
    made.size = round_up(made.size, made.alignment);
    *layout = made;
}

void layout_enum(const Ast *declaration, Layout *layout)
{
    bool is_int = !ast_child(declaration, AST_PACKED);
    for (size_t i = 0; i < declaration->count; i++) {
        int64_t value = declaration->children[i]->value;
        is_int = is_int && value >= INT32_MIN && value <= UINT32_MAX;
    }
    if (is_int)
        *layout = (Layout){.size = type_int.size, .alignment = type_int.size};
}
