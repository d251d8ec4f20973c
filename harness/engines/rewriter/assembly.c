/* Inline assembly. The rewriter understands the PTX that keeps to registers, a whole warp's
 * barrier, and one load or store through a pointer operand. Any other runs as it is, and is a
 * doubt. */
#include "engines/rewriter/rewriter.h"

#include "program/tokens.h"

#include <string.h>

#define PREDICATE "(@!?\\S+\\s+)?"

static const char in_registers[] =
    "^(\\.reg\\s.*|" PREDICATE "prefetch\\..*|" PREDICATE
    "(abs|activemask|add|addc|and|bfe|bfi|bfind|brev|clz|cnot|copysign|cos|cvt|div|dp2a|dp4a|ex2|"
    "fma|fns|lg2|lop3|mad|mad24|madc|match|max|min|mma|mov|mul|mul24|neg|not|or|popc|prmt|rcp|"
    "redux|rem|rsqrt|sad|selp|set|setp|shf|shfl|shl|shr|sin|slct|sqrt|sub|subc|tanh|testp|vote|xor)"
    "\\.[^\\[(]*)$";

static const char warp_barrier[] = "^bar\\.warp\\.sync\\s+(-1|0x[fF]{8})$";

static const char load_or_store[] =
    "^(?<verb>ld|st)(?<atomic>\\.relaxed\\.(gpu|sys))?(\\.global)?(\\.(ca|cg|cs|lu|cv|wb|wt|nc))*"
    "(\\.v(?<lanes>[24]))?\\.[busf](?<bits>8|16|32|64)\\s[^\\[]*\\[\\s*%(?<operand>\\d+)\\s*\\]"
    "[^\\[]*$";

/* What a statement's instructions do beyond their registers. */
typedef struct {
    unsigned count; /* of the instructions that do anything of the kind */
    bool is_warp_barrier;
    const Ast *address;
    unsigned how, bytes;
} Effects;

static unsigned number_named(const GMatchInfo *match, const char *name, unsigned absent)
{
    g_autofree char *digits = g_match_info_fetch_named(match, name);
    return digits && *digits ? (unsigned)g_ascii_strtoull(digits, NULL, 10) : absent;
}

static void read_access(const Ast *statement, const char *instruction, Effects *effects)
{
    g_autoptr(GRegex) regex = g_regex_new(load_or_store, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, instruction, 0, &match))
        return;

    g_autofree char *atomic = g_match_info_fetch_named(match, "atomic");
    unsigned operand = number_named(match, "operand", 0);
    const Ast *address = operand < statement->count ? statement->children[operand] : NULL;
    if (!address || address->is_lvalue || pointer_space(address) != SPACE_GLOBAL)
        return;
    effects->address = address;
    effects->bytes = number_named(match, "lanes", 1) * number_named(match, "bits", 0) / 8;
    if (g_str_has_prefix(instruction, "ld"))
        effects->how = *atomic ? CLV_ATOMIC_READ : CLV_READ;
    else
        effects->how = *atomic ? CLV_ATOMIC | CLV_ONLY_STORES : CLV_WRITE;
}

/* The strings before the first colon, joined. */
static char *template_of(const Tokens *tokens)
{
    GString *joined = g_string_new(NULL);

    for (int i = 0; i < tokens->count && *token_at(tokens, i)->text != ':'; i++) {
        const Token *token = token_at(tokens, i);
        if (token->kind != TOKEN_QUOTED)
            continue;
        g_autofree char *inside = g_strndup(token->text + 1, strlen(token->text) - 2);
        g_autofree char *text = g_strcompress(inside);
        g_string_append(joined, text);
    }
    return g_string_free(joined, FALSE);
}

static Effects read_effects(const Ast *statement, const Tokens *tokens)
{
    g_autofree char *template = template_of(tokens);
    g_auto(GStrv) lines = g_strsplit_set(template, ";\n", -1);
    Effects effects = {0};

    for (char **line = lines; *line; line++) {
        const char *instruction = g_strchomp(*line + strspn(*line, "{}# \t"));
        if (!*instruction || g_regex_match_simple(in_registers, instruction, G_REGEX_RAW, 0))
            continue;
        effects.count++;
        effects.is_warp_barrier = g_regex_match_simple(warp_barrier, instruction, G_REGEX_RAW, 0);
        read_access(statement, instruction, &effects);
    }
    return effects;
}

/* The constraint stands before the operand's parenthesis. */
static bool is_read_too(const Tokens *tokens, const Ast *statement, const Ast *output)
{
    int constraint = token_from(tokens, output->begin - statement->begin) - 2;
    return !strchr(token_at(tokens, constraint)->text, '=');
}

void walk_assembly(Rewriter *rewriter, const Ast *statement)
{
    g_autofree char *text = tree_text(rewriter->tree, statement);
    g_autoptr(Tokens) tokens = tokens_read(text);
    Effects effects = read_effects(statement, tokens);

    if (effects.count > (effects.is_warp_barrier || effects.address ? 1U : 0U)) {
        add_doubt(rewriter, statement, "inline assembly that it does not understand");
        rewriter->function->synchronization |= HAS_ATOMICS | HAS_ORDERS;
        effects = (Effects){0};
    }
    if (effects.how & (CLV_ATOMIC | CLV_ATOMIC_READ))
        rewriter->function->synchronization |= HAS_ATOMICS;
    rewriter->result->has_sub_group_barriers |= effects.is_warp_barrier;

    emit_before(rewriter, statement, "{ ");
    if (effects.is_warp_barrier)
        emit(rewriter,
             "clv_sub_group_barrier(clv_item, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    for (size_t i = 0; i < statement->count; i++) {
        const Ast *operand = statement->children[i];
        if (operand == effects.address) {
            emit_before(rewriter, operand, "CLV_SPAN(__global, %u, %u, %s, %u, %u, ",
                        add_site(rewriter, statement, ast_bare(operand)->name), effects.how,
                        origin_of_pointer(rewriter, operand), effects.bytes, effects.bytes);
            walk_argument(rewriter, operand);
            emit(rewriter, ")");
        } else if (operand->is_lvalue) {
            walk_access(rewriter, operand,
                        CLV_WRITE | (is_read_too(tokens, statement, operand) ? CLV_READ : 0));
        } else {
            walk(rewriter, operand);
        }
    }
    copy_to(rewriter, tree_statement_end(rewriter->tree, statement));
    emit(rewriter, " }");
}
