/* A .npy header is refused with a reason, or describes data that lies after it and within limits.
 */
#include "target.h"

#include "data/npy.h"
#include "support/limits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    NpyHeader header;

    if (npy_parse_header((const char *)data, size, &header, &error))
        g_assert_true(header.type && header.offset <= size && header.count <= MAX_BUFFER_BYTES);
    else
        g_assert_nonnull(error);
    return 0;
}
