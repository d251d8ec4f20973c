/* Takes the place of the parser in a build that has no libclang headers. */
#include "mutation/edits.h"
#include "support/error.h"

GArray *edits_find(G_GNUC_UNUSED const char *source, G_GNUC_UNUSED const char *options,
                   G_GNUC_UNUSED const GPtrArray *kernels, G_GNUC_UNUSED Arena *arena,
                   GError **error)
{
    fail(error, "mutate needs libclang; install Debian's libclang-dev, and build clvet again");
    return NULL;
}
