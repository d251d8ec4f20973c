// A pointer's origin is the array or buffer that it was derived from. The rewriter passes it along
// beside the pointer. Where it cannot, as through a struct, the pointer's value must tell.

CLV_INLINE clv_Origin clv_origin(ulong base, ulong bytes, ulong shadow, uint space)
{
    return (clv_Origin){base, bytes, shadow,
                        CLV_SLOTS | CLV_FILLED | CLV_UNWATCHED | space << CLV_SPACE_AT};
}

#define CLV_NOWHERE clv_origin(0, 0, 0, CLV_PRIVATE)
#define CLV_LOST ((clv_Origin){0, 0, 0, CLV_UNKNOWN | CLV_SLOTS})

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

CLV_HOT void clv_search(CLV_ITEM, uint space, ulong address, private clv_Origin *found)
{
    *found = address ? CLV_LOST : CLV_NOWHERE;
#if CLV_SEARCHED
#pragma unroll
    for (uint i = 0; i < CLV_SEARCHED; i++) {
        clv_Origin region = clv_item->regions[i];
        if (region.facts >> CLV_SPACE_AT == space && address - region.base < region.bytes)
            *found = region;
    }
#endif
}

#define CLV_SEARCH_OF(space, SPACE)                                                                \
    CLV_INLINE clv_Origin clv_search##space(CLV_ITEM, space const volatile void *at)               \
    {                                                                                              \
        clv_Origin found;                                                                          \
        clv_search(clv_item, SPACE, (ulong)at, &found);                                            \
        return found;                                                                              \
    }

CLV_SEARCH_OF(__local, CLV_LOCAL)
CLV_SEARCH_OF(__global, CLV_GLOBAL)
CLV_SEARCH_OF(__constant, CLV_CONSTANT)

// Private arrays are not listed.
CLV_INLINE clv_Origin clv_search__private(CLV_ITEM, private const volatile void *at)
{
    return at ? CLV_LOST : CLV_NOWHERE;
}

#if CLV_GENERIC
CLV_INLINE clv_Origin clv_search__generic(CLV_ITEM, const volatile void *at)
{
    clv_Origin found = at ? CLV_LOST : CLV_NOWHERE;
    if (at && to_local((void *)at))
        found = clv_search__local(clv_item, (local const volatile void *)at);
    if (at && (found.facts & CLV_UNKNOWN) && to_global((void *)at))
        found = clv_search__global(clv_item, (global const volatile void *)at);
    return found;
}
#endif

// A pointer that parts from its origin must not lie in another region, or a search would give that.
CLV_INLINE void clv_part(CLV_ITEM, uint site, clv_Origin own, clv_Origin found)
{
    bool is_other = found.base != own.base || found.bytes != own.bytes;
    clv_doubt(clv_item, site, found.bytes && is_other);
}

// Each of these has the value of `pointer`, which `action` may call clv_pointer.
#define CLV_WITH(action, pointer)                                                                  \
    ({                                                                                             \
        __typeof__(((void)0, (pointer))) clv_pointer = (pointer);                                  \
        action;                                                                                    \
        clv_pointer;                                                                               \
    })

#define CLV_KEEP(kept, from, pointer) CLV_WITH(kept = from, pointer)

#define CLV_FIND(kept, space, pointer)                                                             \
    CLV_WITH(kept = clv_search##space(clv_item, clv_pointer), pointer)

#define CLV_PART(site, from, space, pointer)                                                       \
    CLV_WITH(clv_part(clv_item, site, from, clv_search##space(clv_item, clv_pointer)), pointer)
