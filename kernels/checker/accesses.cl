// Checks an access against the array that its pointer came from. Each check returns the address to
// use, which for a stray access is a harmless one.

// ---- Origins ----

CLV_INLINE clv_Origin clv_origin(ulong base, ulong bytes, ulong shadow, uint space)
{
    return (clv_Origin){base, bytes, shadow,
                        CLV_SLOTS | CLV_FILLED | CLV_UNWATCHED | space << CLV_SPACE_AT};
}

#define CLV_NOWHERE clv_origin(0, 0, 0, CLV_PRIVATE)
#define CLV_ANYWHERE ((clv_Origin){0, 0, 0, CLV_UNKNOWN | CLV_SLOTS})

// The host describes the region. Global memory's words lie in `shadow`.
CLV_INLINE clv_Origin clv_slot(CLV_ITEM, uint space, uint slot, ulong base, global ulong *shadow)
{
    global const clv_Settings *settings = clv_item->settings;
    global const clv_Region *region = &settings->regions[slot];
    ulong words = (ulong)(shadow + region->first_word);

    if (space == CLV_LOCAL && CLV_POOLED)
        words = (ulong)(clv_item->pool + settings->local_at +
                        clv_item->group * settings->local_words + region->first_word);
    else if (space == CLV_LOCAL)
        words = (ulong)(clv_item->near + CLV_BALLOT_WORDS + CLV_SPARE_WORDS + region->first_word);
    return (clv_Origin){base, region->bytes, words, (uint)region->facts};
}

// Makes a region known to clv_search().
CLV_INLINE clv_Origin clv_list(CLV_ITEM, uint slot, clv_Origin origin)
{
#if CLV_SEARCHED
    clv_item->regions[slot] = origin;
#endif
    return origin;
}

// Leaves the origin unknown if the address may lie in memory that has no slot.
CLV_INLINE clv_Origin clv_search(CLV_ITEM, uint space, ulong address)
{
    clv_Origin found = CLV_OPEN_SPACES >> space & 1 ? CLV_ANYWHERE : clv_origin(0, 0, 0, space);
#if CLV_SEARCHED
#pragma unroll
    for (uint i = 0; i < CLV_SEARCHED; i++) {
        clv_Origin region = clv_item->regions[i];
        if (region.facts >> CLV_SPACE_AT == space && address - region.base < region.bytes)
            found = region;
    }
#endif
    return found;
}

// ---- Unwritten memory ----

// The four bytes that unwritten memory holds for this site, again and again.
CLV_INLINE uint clv_garbage(global const clv_Settings *settings, uint site)
{
    return settings->garbage_site == site || settings->garbage_site == CLV_EVERY_SITE
               ? settings->garbage
               : 0;
}

// Unless this site is to read garbage, global memory keeps its poison.
CLV_COLD bool clv_spoil(global const clv_Settings *settings, uint space, uint site, ulong address,
                        uint size)
{
    bool chosen = settings->garbage_site == site || settings->garbage_site == CLV_EVERY_SITE;
    for (uint i = 0; i < size; i++) {
        uchar byte = clv_garbage(settings, site) >> 8 * ((address + i) % 4);
        if (space == CLV_LOCAL)
            ((local uchar *)address)[i] = byte;
        else if (space == CLV_GLOBAL && chosen)
            ((global uchar *)address)[i] = byte;
    }
    return chosen;
}

// ---- Local, global and constant memory ----

constant ulong clv_constant_spare[CLV_SPARE_WORDS] __attribute__((aligned(128))) = {0};

CLV_INLINE ulong clv_spare(CLV_ITEM, uint space, clv_Origin from, uint size)
{
    if (space == CLV_GLOBAL && size <= CLV_LOG_AT - CLV_SPARE_AT)
        return (ulong)clv_item->log - CLV_LOG_AT + CLV_SPARE_AT;
    if (size > 8 * CLV_SPARE_WORDS && size <= from.bytes)
        return from.base;
    return space == CLV_LOCAL      ? (ulong)(clv_item->near + CLV_BALLOT_WORDS)
           : space == CLV_CONSTANT ? (ulong)clv_constant_spare
                                   : (ulong)clv_item->spare;
}

CLV_INLINE bool clv_is_inside(CLV_ITEM, uint site, uint kind, clv_Origin from, ulong address,
                              uint size, uint alignment)
{
    ulong offset = address - from.base;
    bool inside = offset < from.bytes && size <= from.bytes - offset;
    if (inside && !(address & (alignment - 1)))
        return true;
    clv_report(clv_item, inside ? CLV_MISALIGNED : CLV_OUTSIDE, site, kind, from.facts, offset,
               inside ? alignment : size, from.bytes);
    return false;
}

CLV_INLINE bool clv_is_forbidden(uint how, uint facts)
{
    bool writes = how & (CLV_WRITE | CLV_ATOMIC);
    bool reads = (how & CLV_KINDS) != CLV_WRITE && !(how & CLV_ONLY_STORES);
    return facts & ((writes ? CLV_READ_ONLY : 0) | (reads ? CLV_WRITE_ONLY : 0));
}

CLV_COLD void clv_ask(global clv_Log *log, uint facts, uint needs)
{
    volatile global uint *word = &log->needs[facts & CLV_SLOTS];
    if (needs & ~*word)
        atomic_or(word, needs);
}

// Padding never fills a whole unit of a struct's alignment, so only such units count as unwritten.
CLV_INLINE ulong clv_shadow_access(CLV_ITEM, uint space, uint site, uint how, clv_Origin from,
                                   ulong address, uint size, uint alignment)
{
    uint kind = how & CLV_KINDS, shift = from.facts >> CLV_SHIFT_AT & 3, grain = 1 << shift;
    uint unit = how & CLV_STRUCT ? max(alignment, grain) : grain;
    ulong offset = address - from.base;
    uint ragged = ((uint)offset | size) & (grain - 1);
    bool written = false;

    if (ragged)
        clv_ask(clv_item->log, from.facts,
                kind & (CLV_WRITE | CLV_ATOMIC) ? ragged : ragged << CLV_FINER_READ_AT);
    for (ulong at = offset >> shift << shift; at < offset + size; at += grain) {
        written |= clv_touch(clv_item, space == CLV_LOCAL ? CLV_LOCAL : CLV_GLOBAL, site, kind,
                             from.facts, at, from.shadow + 8 * (at >> shift));
        if ((how & CLV_STRUCT) && (at + grain) % unit != 0)
            continue;
        if (!written && kind != CLV_WRITE && !(how & CLV_ONLY_STORES) &&
            !(from.facts & CLV_FILLED)) {
            clv_report(clv_item, CLV_UNWRITTEN, site, kind, from.facts, at, size, 0);
            // Where it can, a read of global memory goes elsewhere, as the buffer may be an output.
            bool elsewhere = space == CLV_GLOBAL && kind == CLV_READ && size <= unit;
            if (clv_spoil(clv_item->settings, space, site, from.base + at + grain - unit,
                          elsewhere ? 0 : unit) &&
                elsewhere)
                return (ulong)clv_item->settings->garbage_words;
            // Constant memory cannot be spoiled, so zeros stand in for its poison.
            if (space == CLV_CONSTANT && size <= unit &&
                clv_spoil(clv_item->settings, space, site, 0, 0))
                return (ulong)clv_constant_spare;
        }
        written = false;
    }
    return address;
}

CLV_INLINE ulong clv_shared(CLV_ITEM, uint space, uint site, uint how, clv_Origin from,
                            ulong address, uint size, uint alignment)
{
    if (CLV_SEARCHED + CLV_OPEN_SPACES && (from.facts & CLV_UNKNOWN)) {
        from = clv_search(clv_item, space, address);
        if (from.facts & CLV_UNKNOWN)
            return address;
    }
    if (!clv_is_inside(clv_item, site, how & CLV_KINDS, from, address, size, alignment))
        return clv_spare(clv_item, space, from, size);
    if (space != CLV_LOCAL && clv_is_forbidden(how, from.facts))
        clv_report(clv_item, CLV_FORBIDDEN, site, how & CLV_KINDS, from.facts, address - from.base,
                   size, 0);
    if (space == CLV_LOCAL || !(from.facts & CLV_UNWATCHED))
        address = clv_shadow_access(clv_item, space, site, how, from, address, size, alignment);
    else if (how & (CLV_WRITE | CLV_ATOMIC))
        clv_ask(clv_item->log, from.facts, CLV_WANTS_SHADOW);

    if (CLV_EQUAL_STORES && (how & CLV_WRITE))
        clv_forget_value(clv_item);
    return address;
}

#define CLV_CHECK_OF(space, SPACE)                                                                 \
    CLV_HOT ulong clv_check_##space(CLV_ITEM, uint site, uint how, clv_Origin from, ulong address, \
                                    uint size, uint alignment)                                     \
    {                                                                                              \
        return clv_shared(clv_item, SPACE, site, how, from, address, size, alignment);             \
    }                                                                                              \
    CLV_INLINE space char *clv_##space(CLV_ITEM, uint site, uint how, clv_Origin from,             \
                                       space const volatile void *at, uint size, uint alignment)   \
    {                                                                                              \
        return (space char *)clv_check_##space(clv_item, site, how, from, (ulong)at, size,         \
                                               alignment);                                         \
    }

CLV_CHECK_OF(__local, CLV_LOCAL)
CLV_CHECK_OF(__global, CLV_GLOBAL)
CLV_CHECK_OF(__constant, CLV_CONSTANT)

// ---- Private memory ----

CLV_INLINE void clv_spoil_private(CLV_ITEM, uint site, private uchar *at, uint size)
{
    clv_report(clv_item, CLV_UNWRITTEN, site, CLV_READ, CLV_SLOTS | CLV_PRIVATE << CLV_SPACE_AT, 0,
               size, 0);
    for (uint i = 0; i < size; i++)
        at[i] = clv_garbage(clv_item->settings, site) >> 8 * (i % 4);
}

CLV_HOT void clv_zero(private uchar *at, uint size)
{
    for (uint i = 0; i < size; i++)
        at[i] = 0;
}

CLV_HOT void clv_track_private(CLV_ITEM, uint site, uint how, private uchar *at,
                               private uchar *flags, uint size, uint alignment)
{
    uint unit = how & CLV_STRUCT ? alignment : min(alignment, 4u);
    for (uint first = 0; (how & CLV_READ) && first < size; first += unit) {
        uchar written = 0;
        for (uint i = first; i < first + unit; i++)
            written |= flags[i];
        if (!written)
            clv_spoil_private(clv_item, site, at + first, unit);
    }
    for (uint i = 0; (how & CLV_WRITE) && i < size; i++)
        flags[i] = 1;
}

CLV_INLINE private char *clv___private(CLV_ITEM, uint site, uint how, clv_Origin from,
                                       private const volatile void *at, uint size, uint alignment)
{
    if (from.facts & CLV_UNKNOWN)
        return (private char *)at;
    // A private array is as aligned as the compiler likes, so its address shows no mistake.
    if (!clv_is_inside(clv_item, site, how & CLV_KINDS, from, (ulong)at, size, 1))
        return (private char *)clv_spare(clv_item, CLV_PRIVATE, from, size);
    if (from.shadow)
        clv_track_private(clv_item, site, how, (private uchar *)at,
                          (private uchar *)(from.shadow + ((ulong)at - from.base)), size,
                          alignment);
    return (private char *)at;
}

// A pointer goes where it cannot be followed, and anything may be written through it.
CLV_HOT void clv_escape(clv_Origin from)
{
    for (ulong i = 0; from.facts >> CLV_SPACE_AT == CLV_PRIVATE && from.shadow && i < from.bytes;
         i++)
        ((private uchar *)from.shadow)[i] = 1;
}

#if CLV_GENERIC
CLV_HOT char *clv___generic(CLV_ITEM, uint site, uint how, clv_Origin from, const volatile void *at,
                            uint size, uint alignment)
{
    if ((from.facts & CLV_UNKNOWN) && to_global((void *)at))
        from = clv_search(clv_item, CLV_GLOBAL, (ulong)(global const volatile void *)at);
    if (((from.facts & CLV_UNKNOWN) || !from.bytes) && to_local((void *)at))
        from = clv_search(clv_item, CLV_LOCAL, (ulong)(local const volatile void *)at);
    if ((from.facts & CLV_UNKNOWN) ||
        (!from.bytes && from.facts >> CLV_SPACE_AT != CLV_PRIVATE && to_private((void *)at) &&
         (from.facts & CLV_SLOTS) == CLV_SLOTS))
        return (char *)at;
    if (from.facts >> CLV_SPACE_AT == CLV_GLOBAL)
        return clv___global(clv_item, site, how, from, (global const volatile void *)at, size,
                            alignment);
    if (from.facts >> CLV_SPACE_AT == CLV_LOCAL)
        return clv___local(clv_item, site, how, from, (local const volatile void *)at, size,
                           alignment);
    return clv___private(clv_item, site, how, from, (private const volatile void *)at, size,
                         alignment);
}
#endif

// ---- Indices ----

// A bad index is `kept` where the access is checked too, and otherwise becomes 0.
CLV_INLINE long clv_index(CLV_ITEM, uint site, ulong length, bool kept, long index)
{
    if ((ulong)index < length)
        return index;
    clv_report(clv_item, CLV_BAD_INDEX, site, 0, CLV_SLOTS, index, length, 0);
    return kept ? index : 0;
}
