#include "supervisor/queue.h"

#define LARGE_BYTES (UINT64_C(256) << 20)

/* The cases of one program. */
typedef struct {
    GQueue cases;
    uint64_t cost; /* of those left */
} Batch;

struct Queue {
    GMutex lock;
    GMutex large; /* held while a large case runs */
    GPtrArray *batches;
    GHashTable *by_program; /* a Case to its Batch */
    guint untouched;        /* the first batch that no thread has had */
};

static guint hash_program(const void *key)
{
    const Case *subject = key;
    return g_direct_hash(subject->source) ^ g_direct_hash(subject->options) ^
           g_direct_hash(subject->compiler);
}

/* Library calls have no source, and go by their group. */
static gboolean same_program(const void *left, const void *right)
{
    const Case *a = left;
    const Case *b = right;
    return a->source == b->source && a->options == b->options && a->compiler == b->compiler &&
           (a->source || a->group == b->group);
}

static void batch_free(void *batch)
{
    g_queue_clear(&((Batch *)batch)->cases);
    g_free(batch);
}

Queue *queue_new(const GPtrArray *cases)
{
    Queue *queue = g_new0(Queue, 1);
    g_mutex_init(&queue->lock);
    g_mutex_init(&queue->large);
    queue->batches = g_ptr_array_new_with_free_func(batch_free);
    queue->by_program = g_hash_table_new(hash_program, same_program);

    for (guint i = 0; i < cases->len; i++) {
        Case *subject = cases->pdata[i];
        Batch *batch = g_hash_table_lookup(queue->by_program, subject);
        if (!batch) {
            batch = g_new0(Batch, 1);
            g_ptr_array_add(queue->batches, batch);
            g_hash_table_insert(queue->by_program, subject, batch);
        }
        g_queue_push_tail(&batch->cases, subject);
        batch->cost += subject->cost;
    }
    return queue;
}

void queue_free(Queue *queue)
{
    if (!queue)
        return;
    g_hash_table_unref(queue->by_program);
    g_ptr_array_unref(queue->batches);
    g_mutex_clear(&queue->lock);
    g_mutex_clear(&queue->large);
    g_free(queue);
}

static Batch *next_batch(Queue *queue)
{
    if (queue->untouched < queue->batches->len)
        return queue->batches->pdata[queue->untouched++];

    Batch *fullest = NULL;
    for (guint i = 0; i < queue->batches->len; i++) {
        Batch *batch = queue->batches->pdata[i];
        if (batch->cases.length && (!fullest || batch->cost > fullest->cost))
            fullest = batch;
    }
    return fullest;
}

const Case *queue_next(Queue *queue, const Case *last)
{
    if (last && last->bytes >= LARGE_BYTES)
        g_mutex_unlock(&queue->large);

    g_mutex_lock(&queue->lock);
    Batch *batch = last ? g_hash_table_lookup(queue->by_program, last) : NULL;
    if (!batch || batch->cases.length == 0)
        batch = next_batch(queue);
    const Case *next = batch ? g_queue_pop_head(&batch->cases) : NULL;
    if (next)
        batch->cost -= next->cost;
    g_mutex_unlock(&queue->lock);

    if (next && next->bytes >= LARGE_BYTES)
        g_mutex_lock(&queue->large);
    return next;
}

size_t queue_cancel(Queue *queue)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&queue->lock);
    size_t dropped = 0;

    for (guint i = 0; i < queue->batches->len; i++) {
        Batch *batch = queue->batches->pdata[i];
        dropped += batch->cases.length;
        g_queue_clear(&batch->cases);
    }
    return dropped;
}
