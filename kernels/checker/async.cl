// Asynchronous copies, which the items carry out themselves at once. An event is a number, and the
// memory of a copy is in use until its event has been waited for.

#if CLV_ASYNC
#define event_t uint

// Makes the item act as the copy, until clv_end_copy().
CLV_INLINE uint clv_begin_copy(CLV_ITEM, uint site, uint event)
{
    if (!event)
        event = clv_item->events++ % 64 + 1;
    clv_item->copy_site = site;
    clv_item->item |= CLV_ASYNC_ITEM;
    for (uint space = CLV_LOCAL; space <= CLV_GLOBAL; space++)
        clv_item->stamp[space] = (clv_item->stamp[space] & -clv_item->epoch_unit) |
                                 clv_async_team(clv_item) |
                                 (ulong)((event - 1) % 64) << CLV_LANE_AT;
    clv_item->pending |= 1UL << (event - 1) % 64;
    return event;
}

CLV_INLINE void clv_end_copy(CLV_ITEM)
{
    clv_item->item &= ~CLV_ASYNC_ITEM;
    clv_restamp(clv_item, CLV_LOCAL);
    clv_restamp(clv_item, CLV_GLOBAL);
}

// The two directions differ in which side has the stride.
#define CLV_COPY_OF(to_space, from_space, to_stride, from_stride)                                  \
    CLV_COLD void clv_copy_to##to_space(                                                           \
        CLV_ITEM, uint site, clv_Origin to_origin, clv_Origin from_origin, to_space char *to,      \
        from_space const char *from, uint size, ulong count, ulong stride)                         \
    {                                                                                              \
        for (ulong i = clv_item->item & ~CLV_ASYNC_ITEM; i < count; i += clv_item->items) {        \
            from_space const char *a = clv_##from_space(                                           \
                clv_item, site, CLV_READ, from_origin, from + i * from_stride * size, size, size); \
            to_space char *b = clv_##to_space(clv_item, site, CLV_WRITE, to_origin,                \
                                              to + i * to_stride * size, size, size);              \
            for (uint k = 0; k < size; k++)                                                        \
                b[k] = a[k];                                                                       \
        }                                                                                          \
    }

CLV_COPY_OF(__local, __global, 1, stride)
CLV_COPY_OF(__global, __local, stride, 1)

CLV_INLINE uint clv_fold(uint hash, ulong number)
{
    return (uint)((hash + number) * 0x9e3779b97f4a7c15UL >> 32) ^ (uint)number;
}

// The ballot's barriers also keep the copy from overtaking the items' earlier accesses.
#define CLV_STRIDED_COPY(to_space, from_space, site, to_origin, from_origin, to, from, count,      \
                         stride, event)                                                            \
    ({                                                                                             \
        __typeof__((to) + 0) clv_to = (to);                                                        \
        from_space const char *clv_from = (from_space const char *)(from);                         \
        ulong clv_count = (count), clv_stride = (stride);                                          \
        uint clv_event = (event);                                                                  \
        clv_agree(clv_item, site,                                                                  \
                  clv_fold(clv_fold(clv_fold(clv_fold(clv_event, (ulong)clv_to), (ulong)clv_from), \
                                    clv_count),                                                    \
                           clv_stride));                                                           \
        clv_event = clv_begin_copy(clv_item, site, clv_event);                                     \
        clv_copy_to##to_space(clv_item, site, to_origin, from_origin, (to_space char *)clv_to,     \
                              clv_from, sizeof *clv_to, clv_count, clv_stride);                    \
        clv_end_copy(clv_item);                                                                    \
        clv_event;                                                                                 \
    })

#define CLV_COPY(to_space, from_space, site, to_origin, from_origin, to, from, count, event)       \
    CLV_STRIDED_COPY(to_space, from_space, site, to_origin, from_origin, to, from, count, 1, event)

CLV_COLD uint clv_retire(CLV_ITEM, uint site, int count, const uint *events)
{
    uint hash = count;
    for (int i = 0; i < count; i++) {
        if (events[i] - 1 >= min(clv_item->events, 64u))
            clv_report(clv_item, CLV_BAD_EVENT, site, 0, CLV_SLOTS, 0, 0, 0);
        clv_item->pending &= ~(1UL << (events[i] - 1) % 64);
        hash = clv_fold(hash, events[i]);
    }
    return hash;
}

CLV_INLINE void clv_wait(CLV_ITEM, uint site, int count, const uint *events)
{
    clv_agree(clv_item, site, clv_retire(clv_item, site, count, events));
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
#endif
