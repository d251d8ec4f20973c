#include "capture/application.h"

#include "layer/loader.h"
#include "layer/protocol.h"
#include "support/error.h"
#include "support/folders.h"
#include "support/foreground.h"

#include <dlfcn.h>
#include <glob.h>
#include <inttypes.h>

#define LAYER "libclvet_capture.so"

static char *first_in(const char *variable, const char *item)
{
    const char *others = g_getenv(variable);
    return others && *others ? g_strconcat(item, ":", others, NULL) : g_strdup(item);
}

static bool add_vendor(const char *folder, int number, const char *text, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%03d.icd", folder, number);
    return g_file_set_contents(path, text, -1, error);
}

/* Before 2.3.0, ocl-icd can be told of a library only by a folder of vendors. So that gets the
 * drivers that it would have found, and then the layer. */
static bool list_vendors(const char *folder, const char *layer, GError **error)
{
    const char *usual =
        g_getenv("OPENCL_VENDOR_PATH") ? g_getenv("OPENCL_VENDOR_PATH") : "/etc/OpenCL/vendors";
    const char *named = g_getenv("OCL_ICD_VENDORS") ? g_getenv("OCL_ICD_VENDORS") : "";
    g_autofree char *pattern = g_build_filename(*named ? named : usual, "*.icd", NULL);
    glob_t found = {0};
    bool ok = true;

    if (g_str_has_suffix(named, ".icd")) {
        g_free(pattern);
        pattern = g_build_filename(strchr(named, '/') ? "" : usual, named, NULL);
    } else if (*named && !g_file_test(named, G_FILE_TEST_IS_DIR)) {
        ok = add_vendor(folder, 0, named, error);
    }
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(found.gl_pathv[i], &text, NULL, NULL))
            ok = add_vendor(folder, (int)i, text, error);
    }
    globfree(&found);
    return ok && add_vendor(folder, 999, layer, error);
}

static GStrv make_environment(const Application *application, const char *layer, GError **error)
{
    g_autofree char *layers = first_in("OPENCL_LAYERS", layer);
    g_autofree char *drivers = first_in("OCL_ICD_FILENAMES", layer);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_canonicalize_filename(application->folder, NULL);
    g_autofree char *kernels = application->kernels ? g_strjoinv("\n", application->kernels) : NULL;
    g_autofree char *launches = g_strdup_printf("%" PRIu64, application->launches);
    g_autofree char *bytes = g_strdup_printf("%" PRIu64, application->bytes);
    const void *loader = dlsym(RTLD_DEFAULT, "clGetPlatformIDs");
    bool needs_vendors = loader_reads(loader, "OCL_ICD_VENDORS") &&
                         !loader_reads(loader, "OPENCL_LAYERS") &&
                         !loader_reads(loader, "OCL_ICD_FILENAMES");
    const char *const settings[][2] = {
        {"OPENCL_LAYERS", layers},
        {CAPTURE_LAYERS, layers},
        {"OCL_ICD_FILENAMES", drivers},
        {CAPTURE_DRIVERS, drivers},
        {"OCL_ICD_VENDORS", needs_vendors ? folder : g_getenv("OCL_ICD_VENDORS")},
        {CAPTURE_PROGRAM, self},
        {CAPTURE_FOLDER, folder},
        {CAPTURE_AS, application->posing},
        {CAPTURE_KERNELS, kernels},
        {CAPTURE_LAUNCHES, launches},
        {CAPTURE_BYTES, bytes},
        {CAPTURE_NO_BINARIES, application->refuses_binaries ? "1" : NULL},
        /* With a warm cache, these libraries would never show the driver a source. */
        {"PYOPENCL_NO_CACHE", "1"},
        {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
    };

    if (needs_vendors && !list_vendors(folder, layer, error))
        return NULL;
    GStrv environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = settings[i][1]
                          ? g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE)
                          : g_environ_unsetenv(environment, settings[i][0]);
    return environment;
}

bool application_run(const Application *application, char **ending, GError **error)
{
    g_autofree char *layer_folder = folder_beside_program(CLVET_MODULES_FROM_BINDIR, ".", LAYER);
    if (!layer_folder)
        return fail(error, "this copy of clvet lacks " LAYER "; put that beside the program");

    g_autofree char *layer = g_build_filename(layer_folder, LAYER, NULL);
    g_auto(GStrv) environment = make_environment(application, layer, error);
    return environment && foreground_run(application->command, environment, ending, error);
}
