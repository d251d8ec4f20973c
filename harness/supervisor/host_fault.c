#include "supervisor/host_fault.h"

#include <glib.h>

char *host_fault(G_GNUC_UNUSED const char *said, G_GNUC_UNUSED int signal,
                 G_GNUC_UNUSED bool building)
{
    return NULL;
}
