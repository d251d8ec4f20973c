#pragma once

#include "elements.h"

/* ---- What the buffers start with ---- */

/* A data file has decimal numbers, or an element's bits after 0x. */
static uint64_t read_element(FILE *file, const char *path, Type type)
{
    char word[64] = "";
    char *end = word;
    uint64_t bits = 0;

    if (fscanf(file, "%63s", word) != 1)
        stop(CANNOT_TELL, "%s has too few numbers", path);
    if (strncmp(word, "0x", 2) == 0)
        bits = strtoull(word, &end, 16);
    else if (is_float(type))
        bits = from_real(type, strtod(word, &end));
    else
        bits = strtoull(word, &end, 10);
    if (*end)
        stop(CANNOT_TELL, "%s: '%s' is not a number of the buffer's type", path, word);
    return bits & mask_of(type);
}

static uint64_t *read_elements(const char *path, Type type, size_t count)
{
    FILE *file = open_file(path);
    uint64_t *elements = allocate(count, sizeof *elements);
    char more = 0;

    for (size_t k = 0; k < count; k++)
        elements[k] = read_element(file, path, type);
    if (fscanf(file, " %c", &more) == 1)
        stop(CANNOT_TELL, "%s has more than %zu numbers", path, count);
    fclose(file);
    return elements;
}

/* Poison and guard zones hold the very bits that clvet gave them, as a stray read may see them. */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static uint64_t noise(uint64_t stream, uint64_t index)
{
    return mix(stream + (index + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

/* For outputs and gaps. Floats are NaNs, of which the low 12 bits vary. */
static uint64_t poison(Type type, size_t buffer, uint64_t index)
{
    uint64_t bits = noise(mix(buffer), index);
    if (is_float(type))
        return (type == TYPE_FLOAT ? 0x7fdea000 : UINT64_C(0x7ffdeaddeadde000)) | (bits & 0xfff);
    return sign_of(type) | sign_of(type) >> 2 | (bits & mask_of(type) >> 3);
}

/* For guard zones: near the type's two ends by turns. */
static uint64_t sentinel(Type type, size_t buffer, uint64_t index)
{
    uint64_t inward = 2 + (noise(~buffer, index) & mask_of(type) >> 4 * size_of(type));
    if (is_float(type))
        return (index % 2 ? highest(type) : lowest(type)) - 1 - inward;
    return index % 2 ? highest(type) - inward : lowest(type) + inward;
}

static size_t bytes_in(const Buffer *buffer)
{
    return buffer->count * size_of(buffer->type);
}

static Image *new_images(const Run *run)
{
    Image *images = allocate(run->subject->buffer_count, sizeof *images);
    for (size_t b = 0; b < run->subject->buffer_count; b++) {
        const Buffer *buffer = &run->subject->buffers[b];
        char *block = allocate(bytes_in(buffer) + 2 * run->guard, 1);
        images[b] = (Image){buffer, block + run->guard};
    }
    return images;
}

static size_t guard_elements(const Run *run, const Buffer *buffer)
{
    return 2 * run->guard / size_of(buffer->type);
}

/* The index of element `i` of the two guard zones together; the first zone's are negative. */
static int64_t guard_place(const Run *run, const Buffer *buffer, size_t i)
{
    size_t half = guard_elements(run, buffer) / 2;
    return (int64_t)(i < half ? i : i + buffer->count) - (int64_t)half;
}

static void fill(const Run *run, size_t b, Image *image)
{
    const Buffer *buffer = image->buffer;
    size_t count = elements_in(&buffer->layout);

    for (size_t i = 0; i < guard_elements(run, buffer); i++)
        store(image, guard_place(run, buffer, i), sentinel(buffer->type, b, i));
    for (size_t i = 0; i < buffer->count; i++)
        store(image, (int64_t)i, poison(buffer->type, b, i));
    if (!buffer->file)
        return;
    uint64_t *elements = read_elements(buffer->file, buffer->type, count);
    for (size_t k = 0; k < count; k++)
        store(image, place(&buffer->layout, k), elements[k]);
    free(elements);
}

static void check_guards(Run *run, const Image *before, const Image *after)
{
    const Buffer *buffer = before->buffer;
    for (size_t i = 0; i < guard_elements(run, buffer); i++) {
        int64_t at = guard_place(run, buffer, i);
        if (load(after, at) != load(before, at))
            fault(run, "%s[%" PRId64 "], outside the buffer, was set to %s", buffer->name, at,
                  show(buffer->type, load(after, at)).text);
    }
}
