/* Structs and constant memory, for cases/drivers/driver-builtins.yaml. Each group of cases
 * builds only its own part, so that a compiler which crashes on one can still be tried on the rest.
 */

/* It has padding, in amounts that depend on T. */
typedef struct {
    char tag;
    T value;
    short few[3];
    long wide;
    uchar last;
} Record;

typedef struct {
    char tag;
    Record record;
    char last;
} Nested;

typedef struct __attribute__((packed)) {
    char tag;
    T value;
} Packed;

typedef struct {
    char tag;
    char aligned __attribute__((aligned(256)));
} Aligned;

typedef union {
    T value;
    char bytes[3];
} Either;

#ifdef PART_sizes
#define OFFSET(object, member) ((char *)&(object).member - (char *)&(object))

kernel void measure(global uint *sizes)
{
    Nested nested;

    sizes[0] = sizeof(T);
    sizes[1] = OFFSET(nested.record, value);
    sizes[2] = OFFSET(nested.record, wide);
    sizes[3] = sizeof(Record);
    sizes[4] = OFFSET(nested, last);
    sizes[5] = sizeof(Packed);
    sizes[6] = sizeof(Aligned);
    sizes[7] = sizeof(Either);
}
#endif

#ifdef PART_copies
/* Neither is inlined, so that a struct really is passed and returned. */
__attribute__((noinline)) Record same_record(Record record)
{
    return record;
}

__attribute__((noinline)) void take_apart(Record record, global T *value, global long *others)
{
    *value = record.value;
    others[0] = record.tag;
    others[1] = record.few[2];
    others[2] = record.wide;
    others[3] = record.last;
}

/* The scalars on both sides show whether the struct takes the right room among the arguments. */
kernel void by_value(char before, Record record, short after, global T *value, global long *others)
{
    take_apart(same_record(record), value, others);
    others[4] = before;
    others[5] = after;
}

/* Each struct goes through private memory, a function and local memory. */
kernel void copy(SPACE const Record *from, global Record *to)
{
    local Record shared[GROUP];
    size_t t = get_local_id(0);
    size_t first = get_global_id(0) - t;
    Record own[2];

    own[t % 2] = from[first + t];
    shared[GROUP - 1 - t] = same_record(own[t % 2]);
    barrier(CLK_LOCAL_MEM_FENCE);
    to[first + GROUP - 1 - t] = shared[t];
}
#endif

#ifdef PART_tables
constant int grid[2][3] = {{1, -2, 3}, {4}};
constant char word[] = "a\tz";
constant short3 triples[] = {(short3)(5, 6, 7), (short3)(-8)};
constant struct {
    char tag;
    long wide;
    float half_of_odd;
} pairs[] = {{9, 1L << 40, 5.5f}, {.wide = -10}};
constant int *constant rows[] = {grid[1], &grid[0][1]};

/* `one` is 1, which the compiler cannot know. */
kernel void tables(global long *found, int one)
{
    constant uchar inner[] = {200, 201, 202};

    found[0] = grid[one - 1][one];
    found[1] = grid[one][2 * one];
    found[2] = word[one];
    found[3] = word[3 * one];
    found[4] = triples[one - 1].z;
    found[5] = triples[one].y;
    found[6] = pairs[one - 1].wide;
    found[7] = pairs[one].wide + pairs[one].tag;
    found[8] = (long)(2 * pairs[one - 1].half_of_odd);
    found[9] = rows[one][one];
    found[10] = inner[2 * one];
}
#endif

#ifdef PART_arguments
/* Each work-item chooses between two arguments in constant memory. */
kernel void choose(constant T *even, constant T *odd, global T *both)
{
    size_t i = get_global_id(0);
    constant T *chosen = i % 2 ? odd : even;

    both[i] = chosen[i / 2];
}
#endif
