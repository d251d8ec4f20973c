/* Has clvet's virtual GPU run the kernels as it did when the fault showed. */
#include "runner.h"

#include "virtual/extension.h"

void vary(unsigned sub_group_size, unsigned schedule, uint64_t seed)
{
    cl_platform_id platform = NULL;
    VirtualEntry entry = NULL;

    must(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    *(void **)&entry = clGetExtensionFunctionAddressForPlatform(platform, VIRTUAL_ENTRY);
    if (!entry)
        stop(CANNOT_TELL, "OpenCL's loader did not load clvet's virtual GPU");
    entry()->configure(&(VirtualSettings){
        .sub_group_size = sub_group_size, .schedule = (VirtualSchedule)schedule, .seed = seed});
}
