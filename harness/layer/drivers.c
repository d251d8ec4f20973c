/* Some loaders have no layers, CUDA's among them. To those this library is named as a driver. It
 * offers no platform, but puts its functions into the dispatch tables of the real drivers, through
 * which cl_khr_icd has every call go. */
#include "layer.h"
#include "loader.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_TABLES = 32
};

static struct {
    const cl_icd_dispatch *table;
    cl_icd_dispatch original;
} drivers[MOST_TABLES];
static size_t driver_count;

static cl_icd_dispatch *table_of(const void *object)
{
    return *(cl_icd_dispatch *const *)object;
}

const cl_icd_dispatch *driver_functions(const void *object)
{
    if (!object)
        return &drivers[0].original;
    for (size_t i = 0; i < driver_count; i++) {
        if (drivers[i].table == table_of(object))
            return &drivers[i].original;
    }
    return table_of(object);
}

/* A table need not have room for the calls of later versions. */
static size_t table_size(cl_platform_id platform)
{
    char version[1024] = "";

    table_of(platform)->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version,
                                          NULL);
    if (strcmp(version, "OpenCL 3.0") >= 0)
        return offsetof(cl_icd_dispatch, clSetContextDestructorCallback);
    if (strcmp(version, "OpenCL 2.1") >= 0)
        return offsetof(cl_icd_dispatch, clSetDefaultDeviceCommandQueue);
    if (strcmp(version, "OpenCL 2.0") >= 0)
        return offsetof(cl_icd_dispatch, clGetKernelSubGroupInfoKHR);
    if (strcmp(version, "OpenCL 1.2") >= 0)
        return offsetof(cl_icd_dispatch, clCreateFromGLTexture);
    return 0;
}

static void enter_platform(cl_platform_id platform)
{
    cl_icd_dispatch *table = table_of(platform);
    size_t size = table_size(platform);
    size_t in_page = (uintptr_t)table % (size_t)sysconf(_SC_PAGESIZE);

    if (!size || driver_functions(platform) != table || driver_count == MOST_TABLES ||
        mprotect((char *)table - in_page, in_page + size, PROT_READ | PROT_WRITE) != 0)
        return;
    drivers[driver_count].table = table;
    memcpy(&drivers[driver_count++].original, table, size);
    hooks_put(table, size / sizeof(void *));
}

static void enter_driver(const char *library)
{
    void *handle = dlopen(library, RTLD_LAZY);
    void *(*find)(const char *) = handle ? dlsym(handle, "clGetExtensionFunctionAddress") : NULL;
    clIcdGetPlatformIDsKHR_fn list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platforms[MOST_TABLES];
    cl_uint count = 0;

    if (!list || list(0, NULL, &count) != CL_SUCCESS || count == 0 || count > MOST_TABLES ||
        list(count, platforms, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++)
        enter_platform(platforms[i]);
}

static void enter_listed_drivers(void)
{
    const char *names = getenv("OCL_ICD_FILENAMES");
    char *list = strdup(names ? names : "");

    for (char *rest = list; rest && *rest;)
        enter_driver(strsep(&rest, ":"));
    free(list);
}

static void enter_installed_drivers(void)
{
    const char *folder = getenv("OCL_ICD_VENDORS");
    char text[PATH_MAX];
    glob_t found;

    snprintf(text, sizeof text, "%s/*.icd", folder && *folder ? folder : "/etc/OpenCL/vendors");
    if (glob(text, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "re");
        if (!file)
            continue;
        if (fgets(text, sizeof text, file)) {
            text[strcspn(text, "\r\n")] = '\0';
            enter_driver(text);
        }
        fclose(file);
    }
    globfree(&found);
}

/* The first thing that a loader asks of a driver. */
EXPORTED void *CL_API_CALL clGetExtensionFunctionAddress(const char *func_name)
{
    static bool was_asked;

    (void)func_name;
    if (was_asked || !getenv(CAPTURE_FOLDER))
        return NULL;
    was_asked = true;
    mend_list("OCL_ICD_FILENAMES", CAPTURE_DRIVERS);
    if (loader_reads(__builtin_return_address(0), "OPENCL_LAYERS"))
        return NULL;
    if (loader_reads(__builtin_return_address(0), "OCL_ICD_FILENAMES"))
        enter_listed_drivers();
    enter_installed_drivers();
    return NULL;
}
