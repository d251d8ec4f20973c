/* What loaders see of the driver: three symbols and the dispatch table. */
#include "api/command.h"
#include "api/platform.h"
#include "compiler/program.h"

#define EXPORTED __attribute__((visibility("default")))

static const char *trouble(void)
{
    ENTER();
    return compiler_trouble();
}

static void configure(const VirtualSettings *settings)
{
    ENTER();
    configure_launches(settings);
    coverage_keep(settings->keeps_coverage);
}

static bool take_finding(VirtualFinding *finding)
{
    ENTER();
    return machine_take_finding(finding);
}

static VirtualTraits take_traits(void)
{
    ENTER();
    return machine_take_traits();
}

static void take_coverage(void (*visit)(const VirtualCoverage *coverage, void *data), void *data)
{
    ENTER();
    coverage_take(visit, data);
}

static cl_int mark_unwritten(cl_mem memory, size_t offset, size_t size)
{
    Region region;

    ENTER();
    TRY(check_handle(memory, HANDLE_MEMORY));
    TRY(buffer_region(memory, offset, size, &region));
    memset(storage_of(memory)->unwritten + offset_in_storage(memory, region.start), 0xff, size);
    return CL_SUCCESS;
}

static const VirtualFunctions *virtual_functions(void)
{
    static const VirtualFunctions functions = {
        .trouble = trouble,
        .configure = configure,
        .take_finding = take_finding,
        .mark_unwritten = mark_unwritten,
        .take_traits = take_traits,
        .take_coverage = take_coverage,
    };
    return &functions;
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return clGetPlatformIDs(room, platforms, count);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (void *)clIcdGetPlatformIDsKHR},
        {"clGetPlatformInfo", (void *)clGetPlatformInfo}, /* ocl-icd asks for it here */
        {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo},
        {VIRTUAL_ENTRY, (void *)virtual_functions},
    };

    for (size_t i = 0; name && i < COUNT_OF(functions); i++) {
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    }
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return platform == &only_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

/* The entries for Direct3D have no types outside Windows, so these two stand for all of them. */
static cl_int no_direct3d(void)
{
    return CL_INVALID_OPERATION;
}

static cl_mem no_direct3d_object(void)
{
    return NULL;
}

#define ENTRY(name) .name = name
#define DIRECT3D(name) .name = (void *)no_direct3d
#define DIRECT3D_OBJECT(name) .name = (void *)no_direct3d_object

const cl_icd_dispatch dispatch_table = {
    ENTRY(clGetPlatformIDs),
    ENTRY(clGetPlatformInfo),
    ENTRY(clGetDeviceIDs),
    ENTRY(clGetDeviceInfo),
    ENTRY(clCreateContext),
    ENTRY(clCreateContextFromType),
    ENTRY(clRetainContext),
    ENTRY(clReleaseContext),
    ENTRY(clGetContextInfo),
    ENTRY(clCreateCommandQueue),
    ENTRY(clRetainCommandQueue),
    ENTRY(clReleaseCommandQueue),
    ENTRY(clGetCommandQueueInfo),
    ENTRY(clSetCommandQueueProperty),
    ENTRY(clCreateBuffer),
    ENTRY(clCreateImage2D),
    ENTRY(clCreateImage3D),
    ENTRY(clRetainMemObject),
    ENTRY(clReleaseMemObject),
    ENTRY(clGetSupportedImageFormats),
    ENTRY(clGetMemObjectInfo),
    ENTRY(clGetImageInfo),
    ENTRY(clCreateSampler),
    ENTRY(clRetainSampler),
    ENTRY(clReleaseSampler),
    ENTRY(clGetSamplerInfo),
    ENTRY(clCreateProgramWithSource),
    ENTRY(clCreateProgramWithBinary),
    ENTRY(clRetainProgram),
    ENTRY(clReleaseProgram),
    ENTRY(clBuildProgram),
    ENTRY(clUnloadCompiler),
    ENTRY(clGetProgramInfo),
    ENTRY(clGetProgramBuildInfo),
    ENTRY(clCreateKernel),
    ENTRY(clCreateKernelsInProgram),
    ENTRY(clRetainKernel),
    ENTRY(clReleaseKernel),
    ENTRY(clSetKernelArg),
    ENTRY(clGetKernelInfo),
    ENTRY(clGetKernelWorkGroupInfo),
    ENTRY(clWaitForEvents),
    ENTRY(clGetEventInfo),
    ENTRY(clRetainEvent),
    ENTRY(clReleaseEvent),
    ENTRY(clGetEventProfilingInfo),
    ENTRY(clFlush),
    ENTRY(clFinish),
    ENTRY(clEnqueueReadBuffer),
    ENTRY(clEnqueueWriteBuffer),
    ENTRY(clEnqueueCopyBuffer),
    ENTRY(clEnqueueReadImage),
    ENTRY(clEnqueueWriteImage),
    ENTRY(clEnqueueCopyImage),
    ENTRY(clEnqueueCopyImageToBuffer),
    ENTRY(clEnqueueCopyBufferToImage),
    ENTRY(clEnqueueMapBuffer),
    ENTRY(clEnqueueMapImage),
    ENTRY(clEnqueueUnmapMemObject),
    ENTRY(clEnqueueNDRangeKernel),
    ENTRY(clEnqueueTask),
    ENTRY(clEnqueueNativeKernel),
    ENTRY(clEnqueueMarker),
    ENTRY(clEnqueueWaitForEvents),
    ENTRY(clEnqueueBarrier),
    ENTRY(clGetExtensionFunctionAddress),
    ENTRY(clCreateFromGLBuffer),
    ENTRY(clCreateFromGLTexture2D),
    ENTRY(clCreateFromGLTexture3D),
    ENTRY(clCreateFromGLRenderbuffer),
    ENTRY(clGetGLObjectInfo),
    ENTRY(clGetGLTextureInfo),
    ENTRY(clEnqueueAcquireGLObjects),
    ENTRY(clEnqueueReleaseGLObjects),
    ENTRY(clGetGLContextInfoKHR),
    ENTRY(clSetEventCallback),
    ENTRY(clCreateSubBuffer),
    ENTRY(clSetMemObjectDestructorCallback),
    ENTRY(clCreateUserEvent),
    ENTRY(clSetUserEventStatus),
    ENTRY(clEnqueueReadBufferRect),
    ENTRY(clEnqueueWriteBufferRect),
    ENTRY(clEnqueueCopyBufferRect),
    ENTRY(clCreateSubDevicesEXT),
    ENTRY(clCreateEventFromGLsyncKHR),
    ENTRY(clCreateSubDevices),
    ENTRY(clRetainDevice),
    ENTRY(clReleaseDevice),
    ENTRY(clCreateImage),
    ENTRY(clCreateProgramWithBuiltInKernels),
    ENTRY(clCompileProgram),
    ENTRY(clLinkProgram),
    ENTRY(clUnloadPlatformCompiler),
    ENTRY(clGetKernelArgInfo),
    ENTRY(clEnqueueFillBuffer),
    ENTRY(clEnqueueFillImage),
    ENTRY(clEnqueueMigrateMemObjects),
    ENTRY(clEnqueueMarkerWithWaitList),
    ENTRY(clEnqueueBarrierWithWaitList),
    ENTRY(clGetExtensionFunctionAddressForPlatform),
    ENTRY(clCreateFromGLTexture),
    ENTRY(clCreateFromEGLImageKHR),
    ENTRY(clEnqueueAcquireEGLObjectsKHR),
    ENTRY(clEnqueueReleaseEGLObjectsKHR),
    ENTRY(clCreateEventFromEGLSyncKHR),
    ENTRY(clCreateCommandQueueWithProperties),
    ENTRY(clCreatePipe),
    ENTRY(clGetPipeInfo),
    ENTRY(clSVMAlloc),
    ENTRY(clSVMFree),
    ENTRY(clEnqueueSVMFree),
    ENTRY(clEnqueueSVMMemcpy),
    ENTRY(clEnqueueSVMMemFill),
    ENTRY(clEnqueueSVMMap),
    ENTRY(clEnqueueSVMUnmap),
    ENTRY(clCreateSamplerWithProperties),
    ENTRY(clSetKernelArgSVMPointer),
    ENTRY(clSetKernelExecInfo),
    ENTRY(clCloneKernel),
    ENTRY(clCreateProgramWithIL),
    ENTRY(clEnqueueSVMMigrateMem),
    ENTRY(clGetDeviceAndHostTimer),
    ENTRY(clGetHostTimer),
    ENTRY(clGetKernelSubGroupInfo),
    ENTRY(clSetDefaultDeviceCommandQueue),
    ENTRY(clSetProgramReleaseCallback),
    ENTRY(clSetProgramSpecializationConstant),
    ENTRY(clCreateBufferWithProperties),
    ENTRY(clCreateImageWithProperties),
    ENTRY(clSetContextDestructorCallback),

    .clRetainDeviceEXT = clRetainDevice,
    .clReleaseDeviceEXT = clReleaseDevice,
    .clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,

    DIRECT3D(clGetDeviceIDsFromD3D10KHR),
    DIRECT3D_OBJECT(clCreateFromD3D10BufferKHR),
    DIRECT3D_OBJECT(clCreateFromD3D10Texture2DKHR),
    DIRECT3D_OBJECT(clCreateFromD3D10Texture3DKHR),
    DIRECT3D(clEnqueueAcquireD3D10ObjectsKHR),
    DIRECT3D(clEnqueueReleaseD3D10ObjectsKHR),
    DIRECT3D(clGetDeviceIDsFromD3D11KHR),
    DIRECT3D_OBJECT(clCreateFromD3D11BufferKHR),
    DIRECT3D_OBJECT(clCreateFromD3D11Texture2DKHR),
    DIRECT3D_OBJECT(clCreateFromD3D11Texture3DKHR),
    DIRECT3D_OBJECT(clCreateFromDX9MediaSurfaceKHR),
    DIRECT3D(clEnqueueAcquireD3D11ObjectsKHR),
    DIRECT3D(clEnqueueReleaseD3D11ObjectsKHR),
    DIRECT3D(clGetDeviceIDsFromDX9MediaAdapterKHR),
    DIRECT3D(clEnqueueAcquireDX9MediaSurfacesKHR),
    DIRECT3D(clEnqueueReleaseDX9MediaSurfacesKHR),
};
