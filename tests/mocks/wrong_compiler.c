/* Preloaded, this gives a driver a compiler with a bug: it takes `x -= y` for `x += y`. Oclgrind
 * loads itself ahead of this and stays right, as does the virtual GPU. */
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    __typeof__(&clCreateProgramWithSource) real = dlsym(RTLD_NEXT, "clCreateProgramWithSource");
    const char *drivers = getenv("OCL_ICD_FILENAMES");
    if (count != 1 || (drivers && strstr(drivers, "libclvet_virtual")))
        return real(context, count, strings, lengths, errcode_ret);

    char *text = lengths && *lengths ? strndup(*strings, *lengths) : strdup(*strings);
    for (char *at = text; (at = strstr(at, " -= "));)
        at[1] = '+';
    cl_program program = real(context, 1, (const char **)&text, NULL, errcode_ret);
    free(text);
    return program;
}
