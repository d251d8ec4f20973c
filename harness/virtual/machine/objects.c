#include "machine/objects.h"

#include "machine/history.h"

static const Variable shared_memory = {.name = "", .space = SPACE_GLOBAL, .may_be_written = true};

/* What all groups have in common. The kernel's objects come first, and then shared virtual memory.
 */
static struct {
    Object *objects;
    size_t count;
    LIST(Shadow *) shadows;
    Map shadow_of; /* by storage, since arguments may overlap */
} common;

static void set_size(Object *object, size_t size, bool may_read, bool may_write)
{
    object->size = size;
    object->readable = may_read ? (int64_t)size : 0;
    object->writable = may_write && object->variable->may_be_written ? (int64_t)size : 0;
}

/* `storages` keeps each object's, until it is known which of them can change. */
static void place_object(Object *object, Storage *storage, size_t start, Storage **storages)
{
    object->bytes = storage->bytes + start;
    object->unwritten = storage->unwritten + start;
    object->start = start;
    storages[object - common.objects] = storage;
    if (object->writable && !machine.kernel->is_unchecked &&
        !map_get(&common.shadow_of, (uintptr_t)storage)) {
        APPEND(common.shadows, shadow_new(storage->size, object->space));
        map_set(&common.shadow_of, (uintptr_t)storage, common.shadows.count);
    }
}

static void bind_argument(const Slot *slot, const Argument *argument, Storage **storages)
{
    Object *object = &common.objects[slot->object];
    Pointer pointer = pointer_to(slot->object);
    const void *value = &pointer;

    if (slot->object && object->space == SPACE_LOCAL) {
        set_size(object, argument->size, true, true);
    } else if (slot->object && argument->storage) {
        object->image = argument->image;
        set_size(object, argument->size, argument->may_read, argument->may_write);
        place_object(object, argument->storage, argument->offset, storages);
    } else {
        value = argument->value;
    }
    if (value)
        memcpy(machine.arguments + slot->offset, value, slot->size);
}

/* All objects in one storage take the pointers of the last of them, which for shared virtual memory
 * are the host's addresses. */
static void make_comparable(Storage *const *storages)
{
    for (size_t i = 0; i < machine.object_count; i++) {
        if (!storages[i])
            continue;

        size_t last = common.count - 1;
        while (storages[last] != storages[i])
            last--;
        Pointer first_byte = last < machine.object_count
                                 ? pointer_to(last) - common.objects[last].start
                                 : (uintptr_t)storages[i]->bytes;
        machine.readable[i].to_comparable = first_byte + common.objects[i].start - pointer_to(i);
    }
}

void objects_begin_launch(void)
{
    const Kernel *kernel = machine.kernel;
    const Launch *launch = machine.launch;

    machine.object_count = kernel->variables.count;
    machine.quick_count = launch->footprint ? 0 : machine.object_count;
    common.count = machine.object_count + launch->shared_count;
    common.objects = NEW(Object, common.count);
    machine.arguments = NEW(uint8_t, kernel->argument_bytes);
    machine.readable = NEW(Readable, common.count);
    Storage **storages = NEW(Storage *, common.count);

    for (size_t i = 0; i < common.count; i++) {
        bool is_shared = i >= machine.object_count;
        const Variable *variable = is_shared ? &shared_memory : &kernel->variables.at[i];
        Storage *storage = is_shared ? launch->shared[i - machine.object_count] : variable->storage;
        Object *object = &common.objects[i];

        *object = (Object){.variable = variable, .space = variable->space};
        set_size(object, is_shared ? storage->size : variable->size, true, true);
        if (storage)
            place_object(object, storage, 0, storages);
    }
    for (size_t i = 0; i < kernel->slots.count; i++)
        bind_argument(&kernel->slots.at[i], &launch->arguments[i], storages);

    for (size_t i = 0; i < common.count; i++) {
        size_t shadow = storages[i] ? map_get(&common.shadow_of, (uintptr_t)storages[i]) : 0;
        Object *object = &common.objects[i];
        if (shadow)
            object->shadow = common.shadows.at[shadow - 1];
        else if (storages[i] && !launch->footprint)
            machine.readable[i] = (Readable){object->bytes, object->unwritten, object->readable};
    }
    make_comparable(storages);
    free(storages);
}

void objects_end_launch(void)
{
    while (common.shadows.count)
        shadow_free(common.shadows.at[--common.shadows.count]);
    map_clear(&common.shadow_of);
    free(common.objects);
    free(machine.arguments);
    free(machine.readable);
    common.objects = NULL;
}

static bool is_local_memory(const Object *object)
{
    return object->space == SPACE_LOCAL && object->size;
}

Object *objects_new(void)
{
    Object *objects =
        memcpy(NEW(Object, common.count), common.objects, common.count * sizeof *objects);

    for (Object *object = objects; object < objects + common.count; object++) {
        if (is_local_memory(object)) {
            object->bytes = NEW(uint8_t, 2 * object->size);
            object->unwritten = object->bytes + object->size;
            if (!machine.kernel->is_unchecked)
                object->shadow = shadow_new(object->size, SPACE_LOCAL);
        }
    }
    return objects;
}

void objects_free(Object *objects)
{
    for (Object *object = objects; objects && object < objects + common.count; object++) {
        if (is_local_memory(object)) {
            free(object->bytes);
            if (object->shadow)
                shadow_free(object->shadow);
        }
    }
    free(objects);
}

void objects_begin_group(Object *objects)
{
    for (Object *object = objects; object < objects + machine.object_count; object++) {
        if (is_local_memory(object)) {
            memset(object->unwritten, machine.kernel->is_unchecked ? 0 : 0xff, object->size);
            object->taint = (Taint){0};
        }
    }
}

/* A host address has lost its object, so it is taken to be of the allocation that it is in, or else
 * of one that it lies just outside. */
static Target shared_target(Pointer address)
{
    const int64_t margin = 256;
    Target near = {.offset = (int64_t)address};

    for (size_t i = machine.object_count; i < common.count; i++) {
        Object *object = &machine.objects[i];
        int64_t offset = (int64_t)(address - (uintptr_t)object->bytes);
        if (offset >= 0 && offset < (int64_t)object->size)
            return (Target){object, offset};
        if (offset >= -margin && offset < (int64_t)object->size + margin)
            near = (Target){object, offset};
    }
    return near;
}

Target target_of(Pointer pointer)
{
    unsigned number = pointer_object(pointer);

    if (!number)
        return shared_target(pointer);
    if (number >= machine.object_count || !machine.objects[number].size)
        return (Target){0};
    return (Target){&machine.objects[number], pointer_offset(pointer)};
}

bool machine_space_of(Pointer pointer, VirtualSpace *space)
{
    const Object *object = target_of(pointer).object;
    if (object)
        *space = object->space;
    return object;
}
