#include "plan/format.h"

#include "plan/calls/call.h"
#include "plan/checks/oracle.h"

#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})
#define MAPPING(...) (&(const Shape){.fields = FIELDS(__VA_ARGS__)})
#define VARIANTS(...) ((const Shape *const[]){__VA_ARGS__, NULL})
#define LIST_OF(shape) (&(const Shape){.items = (shape)})
#define TABLE_OF(shape) (&(const Shape){.values = (shape)})

/* ---- Cases ---- */

static const Field range_fields[] = {
    {"from", &shape_expression, "the first value", true},
    {"to", &shape_expression, "no value is above this", true},
    {"step", &shape_expression, "added to get the next value; 1 by default", false},
    {"times", &shape_expression, "multiplies to get the next value", false},
    {"around", &shape_expression, "also takes so many neighbours on each side", false},
    {0},
};
static const Shape axis = {
    .name = "axis", .scalar = SCALAR_TEXT, .fields = range_fields, .items = &axis};
static const Shape matrix = {.name = "matrix", .values = &axis};

/* ---- Buffers ---- */

static const Field layout_fields[] = {
    {"length", &shape_expression, "elements in a slice", false},
    {"stride", &shape_expression, "from one element of a slice to the next; 1 by default", false},
    {"offset", &shape_expression, "where the first slice starts", false},
    {"slices", &shape_expressions, "how many slices, or a size for each dimension", false},
    {"slice-stride", &shape_expressions, "from one slice to the next, for each dimension", false},
    {0},
};

static const Field view_fields[] = {
    {"buffer", &shape_text, "the buffer's name", true},
    {"member", &shape_text, "this member of each of its structs", false},
    {"as", &shape_text, "sees its bytes as scalars of this type", false},
    {0}};
const Shape shape_view = {
    .name = "view", .scalar = SCALAR_TEXT, .fields = view_fields, .more_fields = layout_fields};
const Shape shape_views = {.name = "views",
                           .scalar = SCALAR_TEXT,
                           .fields = view_fields,
                           .more_fields = layout_fields,
                           .items = &shape_view};

static const Field pattern_fields[] = {
    {"pattern", &shape_text, "the pattern's name", true},
    {"at", &shape_expression, "the place of the peak or dip, or the first one-bit window", false},
    {"start", &shape_expression, "the first index, position or zero-one input", false},
    {"bits", &shape_expression, "how many random bits the bits pattern has", false},
    {"shift", &shape_expression, "the lowest of those bits", false},
    {0},
};

static const Field digit_table_fields[] = {
    {"digit-table", &shape_text, "counts, item-counts, block-offsets or bin-offsets", true},
    {"keys", &shape_view, "the keys whose digits are counted", true},
    {"shift", &shape_expression, "the digit's lowest bit", true},
    {"bits", &shape_expression, "the digit's width", true},
    {"block", &shape_expression, "keys in a block", true},
    {"items", &shape_expression, "work-items that share a block; 1 by default", false},
    {0},
};

const Shape shape_content = {
    .name = "content",
    .scalar = SCALAR_TEXT,
    .items = &shape_literal,
    .variants = VARIANTS(
        &(const Shape){.fields = pattern_fields},
        MAPPING({"value", &shape_literal, "every element's value", true}),
        MAPPING({"file", &shape_text, "a .npy file, or raw little-endian elements", true}),
        MAPPING({"from", &shape_literal, "the least of the random elements", true},
                {"to", &shape_literal, "the greatest", true}),
        MAPPING({"program", LIST_OF(&shape_text), "a command that works the elements out", true}),
        &(const Shape){.fields = digit_table_fields}),
};

static const Shape member = {.values = &shape_literals};
static const Shape structure = {
    .fields = FIELDS({"struct", LIST_OF(&member), "the members in order, as {TYPE: VALUE}", true})};

#define ACCESS_FIELD                                                                               \
    {                                                                                              \
        "access", &shape_text, "what kernels may do: read-write, read-only or write-only", false   \
    }

static const Shape struct_member = {
    .fields =
        FIELDS({"type", &shape_text, "the member's type", true},
               {"count", &shape_expression, "makes it an array of so many", false},
               {"fill", &shape_content, "what it holds in all the structs; 0 by default", false})};

static const Shape structs = {
    .fields =
        FIELDS({"members", TABLE_OF(&struct_member), "the members of a struct, in order", true},
               {"count", &shape_expression, "how many structs", true},
               {"scratch", &shape_expression, "true if the steps may leave anything in it", false},
               ACCESS_FIELD)};

static const Field array_fields[] = {
    {"type", &shape_text, "the type of an element, such as uint or float4", true},
    {"count", &shape_expression, "how many elements; by default, enough for the layout", false},
    {"layout", &(const Shape){.fields = layout_fields}, "which elements hold data", false},
    {"fill", &shape_content, "what it holds before the first step; poison by default", false},
    {"scratch", &shape_expression, "true if the steps may leave anything in it", false},
    ACCESS_FIELD,
    {"image", &shape_text, "makes it an image: 1d, 1d-buffer, 2d, 2d-array or 3d", false},
    {"size", &shape_expressions, "the image's pixels along each side", false},
    {"normalized", &shape_expression, "true if kernels see the image's integers as floats", false},
    {"order", &shape_text, "rgba or bgra, for an image of four lanes", false},
    {"on-device", &shape_expression, "true for scratch memory that the host never copies", false},
    {0},
};
static const Shape buffer = {
    .name = "buffer",
    .variants = VARIANTS(&(const Shape){.fields = array_fields}, &structure, &structs)};

/* ---- Steps ---- */

static const Field local_fields[] = {
    {"local", &shape_text, "the element type of a local array", true},
    {"count", &shape_expression, "how many elements it has", true},
    {0},
};

static const Field buffer_argument_fields[] = {
    {"buffer", &shape_text, "the buffer's name", true},
    {"offset", &shape_expression, "makes a sub-buffer that starts at this element", false},
    {"count", &shape_expression, "makes a sub-buffer of so many elements", false},
    {"access", &shape_text, "makes a sub-buffer that is read-only or write-only", false},
    {"as", &shape_text, "the type as which the kernel takes it", false},
    {0},
};

static const Shape argument = {
    .name = "argument",
    .scalar = SCALAR_TEXT,
    .variants = VARIANTS(
        &(const Shape){.fields = local_fields}, &(const Shape){.fields = buffer_argument_fields},
        &structure,
        MAPPING(
            {"sampler", &shape_text, "none, clamp-to-edge, clamp, repeat or mirrored-repeat", true},
            {"filter", &shape_text, "nearest or linear", false},
            {"normalized", &shape_expression, "true if coordinates go from 0 to 1", false})),
    .values = &shape_literals,
};

static const Field launch_fields[] = {
    {"kernel", &shape_text, "the kernel to launch", true},
    {"global", &shape_expressions, "work-items in all, in one to three dimensions", true},
    {"local", &shape_expressions, "work-items in a group; by default the driver chooses", false},
    {"uneven", &shape_expression, "true if the last group may be smaller", false},
    {"offset", &shape_expressions, "the first global id", false},
    {"args", &(const Shape){.items = &argument, .values = &argument},
     "the arguments: a list in order, or a mapping by name", false},
    {0},
};

static const Field transfer_fields[] = {
    {"transfer", &shape_text, "copy, rectangle, host, host-rectangle, map, map-invalidate or fill",
     true},
    {"from", &shape_text, "the buffer that is read", true},
    {"to", &shape_text, "the buffer that is written", true},
    {"bytes", &shape_expression, "how many bytes are written", true},
    {"from-offset", &shape_expression, "the first byte that is read", false},
    {"to-offset", &shape_expression, "the first byte that is written", false},
    {"unit", &shape_expression, "the bytes in a rectangle's row or a fill's pattern", false},
    {"rows", &shape_expression, "the rows in a slice of a rectangle; by default all", false},
    {"from-pitch", &shape_expressions, "the bytes from row to row, and from slice to slice", false},
    {"to-pitch", &shape_expressions, "likewise, in the buffer that is written", false},
    {"sub-buffers", &shape_expression, "true to go through a sub-buffer on each side", false},
    {0},
};

static const Shape loop = {
    .fields = FIELDS({"var", &shape_name, "the loop variable", true},
                     {"from", &shape_expression, "its first value", true},
                     {"while", &shape_expression, "the condition for a turn", true},
                     {"next", &shape_expression, "its next value", true})};

static const Shape step = {
    .name = "step",
    .variants = VARIANTS(
        &(const Shape){.fields = launch_fields},
        MAPPING({"for", &loop, "repeats steps", true},
                {"steps", &shape_steps, "the steps of one turn", true}),
        MAPPING({"if", &shape_expression, "a condition", true},
                {"steps", &shape_steps, "the steps if it holds", true},
                {"else", &shape_steps, "the steps if it does not", false}),
        MAPPING({"swap", LIST_OF(&shape_text), "two buffers that exchange their names", true}),
        MAPPING({"set", TABLE_OF(&shape_expression), "variables and their new values", true}),
        MAPPING({"copy", &shape_text, "the buffer to copy", true},
                {"to", &shape_text, "a buffer of the same size", true}),
        MAPPING({"refill", &shape_text, "a buffer that gets its first contents back", true}),
        &(const Shape){.fields = transfer_fields},
        MAPPING({"generate", &shape_expression, "the number of a random program to run", true}),
        &(const Shape){.fields = probe_fields},
        MAPPING({"call", &(const Shape){.one_of = call_field}, "a libclvet function", true})),
};
const Shape shape_steps = {.items = &step};

static const Field text_fields[] = {{"text", &shape_text, "OpenCL C, in place of a file", true},
                                    {0}};

const Shape shape_sources = {.name = "sources",
                             .scalar = SCALAR_TEXT,
                             .fields = text_fields,
                             .items = &(const Shape){.scalar = SCALAR_TEXT, .fields = text_fields}};

/* ---- Suites ---- */

static const Shape definition = {
    .name = "definition",
    .scalar = SCALAR_EXPRESSION,
    .items = &shape_expression,
    .fields = FIELDS({"each", &shape_name, "counts from 0", true},
                     {"below", &shape_expression, "the length of the list", true},
                     {"value", &shape_expression, "the item at that place", true}),
};

static const Shape condition = {
    .name = "condition",
    .scalar = SCALAR_EXPRESSION,
    .fields = FIELDS({"that", &shape_expression, "what must hold", true},
                     {"because", &shape_text, "why, for whoever reads the message", false}),
};

static const Shape check = {.name = "check", .one_of = oracle_field};

/* A group takes these from its suite, unless it has its own. */
static const Field inherited_fields[] = {
    {"source", &shape_sources, "the kernel files, joined in this order", false},
    {"guessed", &shape_text, "says that sizes and values are still guesses of clvet init", false},
    {"include-paths", &shape_texts, "folders in which #include looks", false},
    {"options", &shape_texts, "build options", false},
    {"own-options", &shape_texts, "build options that --source leaves out", false},
    {"extensions", &shape_texts, "a device without these skips the case", false},
    {"needs", LIST_OF(&condition), "conditions without which the case is skipped", false},
    {"assert", LIST_OF(&condition), "conditions without which the case is a mistake", false},
    {"defaults", TABLE_OF(&shape_text), "values for parameters that the matrix lacks", false},
    {"let", TABLE_OF(&definition), "named expressions", false},
    {"buffers", TABLE_OF(&buffer), "the buffers, by name", false},
    {"steps", &shape_steps, "what to run", false},
    {"check", LIST_OF(&check), "what must hold afterwards", false},
    {"audit", &shape_expression, "which cases Oclgrind audits; by default the small ones", false},
    {"timeout", &shape_expression, "seconds after which a run counts as hung", false},
    {"sub-group-sizes", &shape_expressions, "the sizes of sub-group that the kernels are for",
     false},
    {"lock-step", &shape_expression,
     "the native audit takes races among so many neighbouring items for notes", false},
    {0},
};

static const Shape tier = {.scalar = SCALAR_TEXT,
                           .words = (const char *const[]){"quick", "full", "soak", NULL}};

static const Field group_fields[] = {
    {"name", &shape_text, "the group's part of its cases' ids", true},
    {"matrix", &matrix, "parameters and their values; each combination is a case", false},
    {"include", LIST_OF(&matrix), "further combinations", false},
    {"exclude", LIST_OF(&matrix), "leaves out the cases that match one of these", false},
    {"programs", LIST_OF(&shape_expression),
     "in place of a matrix: how far 'program' counts in each tier", false},
    {"where", &shape_expression, "keeps only the cases for which this holds", false},
    {"tier", &tier, "the first tier that runs these cases; quick by default", false},
    {"property", &shape_texts, "with --source, they run only if --require names these", false},
    {"unrecorded", &shape_text, "in place of steps: says which launches a capture lacks", false},
    {"variant", &shape_expression, "true if they fit only the suite's own source", false},
    {0},
};
static const Shape group = {.fields = group_fields, .more_fields = inherited_fields};

const Shape shape_suite = {
    .fields = FIELDS({"format", &shape_text, "the version of the file format, which is 1", true},
                     {"suite", &shape_text, "the suite's name, with which case ids start", true},
                     {"cases", LIST_OF(&group), "groups of cases", false}),
    .more_fields = inherited_fields,
};
