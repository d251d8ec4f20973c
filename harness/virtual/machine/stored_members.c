/* A pointer that came from an array in a struct keeps to it even after it has been in memory, as
 * when it is passed in a struct. Only a kernel that stores such a pointer calls these. */
#include "machine/stored_members.h"

#include "machine/objects.h"

typedef struct {
    Pointer pointer;
    MemberBounds bounds;
} Stored;

static const MemberBounds unbounded = {.size = UINT64_MAX};

static LIST(Stored) stored;
static Map stored_at; /* by key_of(), and counted from 1 */

/* Work-items have the same addresses for their private memory, and groups for their local. */
static uint64_t key_of(Pointer place)
{
    const Object *object = target_of(place).object;
    const void *owner = NULL;

    if (object && object->space == SPACE_PRIVATE)
        owner = machine.item;
    else if (object && object->space == SPACE_LOCAL)
        owner = machine.group;
    return GREATER(hash_mix(hash_mix(0, (uintptr_t)owner), place), 1);
}

static Stored stored_in(Pointer place)
{
    size_t number = map_get(&stored_at, key_of(place));
    return number ? stored.at[number - 1] : (Stored){.bounds = unbounded};
}

static void store(Pointer place, Stored value)
{
    size_t number = map_get(&stored_at, key_of(place));

    if (number) {
        stored.at[number - 1] = value;
    } else if (value.bounds.shape) {
        APPEND(stored, value);
        map_set(&stored_at, key_of(place), stored.count);
    }
}

void machine_store_member(Pointer place, Pointer pointer, Pointer start, uint64_t size,
                          const MemberShape *shape)
{
    store(place, (Stored){pointer, {start, size, shape}});
}

void machine_load_member(Pointer place, Pointer pointer, MemberBounds *bounds)
{
    Stored last = stored_in(place);

    /* It may have been overwritten since, by something other than a pointer. */
    *bounds = last.pointer == pointer ? last.bounds : unbounded;
}

void machine_copy_members(Pointer to, Pointer from, uint64_t size)
{
    const Object *object = target_of(from).object;

    size = object ? LESSER(size, object->size) : 0;
    for (uint64_t at = 0; at + sizeof(Pointer) <= size; at += sizeof(Pointer))
        store(to + at, stored_in(from + at));
}

void stored_members_end_launch(void)
{
    stored.count = 0;
    map_clear(&stored_at);
}
