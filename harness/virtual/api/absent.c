/* What the virtual GPU lacks. Each call is refused as OpenCL 3.0 says for a device without it. */
#include "api/object.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define REFUSED(name, code, what, ...)                                                             \
    cl_int name(__VA_ARGS__)                                                                       \
    {                                                                                              \
        ENTER();                                                                                   \
        return REFUSE_LACKING(code, what);                                                         \
    }

#define NOT_CREATED(Handle, name, code, what, ...)                                                 \
    Handle name(cl_context context, __VA_ARGS__, cl_int *error)                                    \
    {                                                                                              \
        ENTER_WITH(error);                                                                         \
        if (check_handle(context, HANDLE_CONTEXT) == CL_SUCCESS)                                   \
            REFUSE_LACKING(code, what);                                                            \
        return NULL;                                                                               \
    }

#define EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event

REFUSED(clCreateSubDevices, CL_INVALID_VALUE, "sub-devices", cl_device_id device,
        const cl_device_partition_property *properties, cl_uint room, cl_device_id *devices,
        cl_uint *count)
REFUSED(clCreateSubDevicesEXT, CL_INVALID_VALUE, "sub-devices", cl_device_id device,
        const cl_device_partition_property_ext *properties, cl_uint room, cl_device_id *devices,
        cl_uint *count)
REFUSED(clSetDefaultDeviceCommandQueue, CL_INVALID_OPERATION, "queues on the device",
        cl_context context, cl_device_id device, cl_command_queue queue)
REFUSED(clEnqueueNativeKernel, CL_INVALID_OPERATION, "native kernels", cl_command_queue queue,
        void (*function)(void *), void *arguments, size_t size, cl_uint count,
        const cl_mem *objects, const void **places, EVENTS)

NOT_CREATED(cl_mem, clCreatePipe, CL_INVALID_OPERATION, "pipes", cl_mem_flags flags,
            cl_uint packet_size, cl_uint packets, const cl_pipe_properties *properties)
REFUSED(clGetPipeInfo, CL_INVALID_OPERATION, "pipes", cl_mem pipe, cl_pipe_info name,
        QUERY_PARAMETERS)

NOT_CREATED(cl_program, clCreateProgramWithBuiltInKernels, CL_INVALID_VALUE, "built-in kernels",
            cl_uint count, const cl_device_id *devices, const char *names)
NOT_CREATED(cl_program, clCreateProgramWithIL, CL_INVALID_OPERATION, "SPIR-V", const void *il,
            size_t size)
REFUSED(clSetProgramSpecializationConstant, CL_INVALID_OPERATION, "SPIR-V", cl_program program,
        cl_uint id, size_t size, const void *value)
REFUSED(clSetProgramReleaseCallback, CL_INVALID_OPERATION, "destructors in programs",
        cl_program program, void (*function)(cl_program, void *), void *data)

#define GL "sharing with OpenGL"
#define GL_TEXTURE cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture
#define GL_OBJECTS cl_command_queue queue, cl_uint count, const cl_mem *objects, EVENTS

NOT_CREATED(cl_mem, clCreateFromGLBuffer, CL_INVALID_CONTEXT, GL, cl_mem_flags flags,
            cl_GLuint buffer)
NOT_CREATED(cl_mem, clCreateFromGLRenderbuffer, CL_INVALID_CONTEXT, GL, cl_mem_flags flags,
            cl_GLuint buffer)
NOT_CREATED(cl_mem, clCreateFromGLTexture, CL_INVALID_CONTEXT, GL, GL_TEXTURE)
NOT_CREATED(cl_mem, clCreateFromGLTexture2D, CL_INVALID_CONTEXT, GL, GL_TEXTURE)
NOT_CREATED(cl_mem, clCreateFromGLTexture3D, CL_INVALID_CONTEXT, GL, GL_TEXTURE)
NOT_CREATED(cl_event, clCreateEventFromGLsyncKHR, CL_INVALID_CONTEXT, GL, cl_GLsync sync)
REFUSED(clGetGLObjectInfo, CL_INVALID_GL_OBJECT, GL, cl_mem memory, cl_gl_object_type *type,
        cl_GLuint *name)
REFUSED(clGetGLTextureInfo, CL_INVALID_GL_OBJECT, GL, cl_mem memory, cl_gl_texture_info name,
        QUERY_PARAMETERS)
REFUSED(clGetGLContextInfoKHR, CL_INVALID_OPERATION, GL, const cl_context_properties *properties,
        cl_gl_context_info name, QUERY_PARAMETERS)
REFUSED(clEnqueueAcquireGLObjects, CL_INVALID_CONTEXT, GL, GL_OBJECTS)
REFUSED(clEnqueueReleaseGLObjects, CL_INVALID_CONTEXT, GL, GL_OBJECTS)

#define EGL "sharing with EGL"

NOT_CREATED(cl_mem, clCreateFromEGLImageKHR, CL_INVALID_OPERATION, EGL, CLeglDisplayKHR display,
            CLeglImageKHR image, cl_mem_flags flags, const cl_egl_image_properties_khr *properties)
NOT_CREATED(cl_event, clCreateEventFromEGLSyncKHR, CL_INVALID_OPERATION, EGL, CLeglSyncKHR sync,
            CLeglDisplayKHR display)
REFUSED(clEnqueueAcquireEGLObjectsKHR, CL_INVALID_OPERATION, EGL, GL_OBJECTS)
REFUSED(clEnqueueReleaseEGLObjectsKHR, CL_INVALID_OPERATION, EGL, GL_OBJECTS)

/* NOLINTEND(misc-unused-parameters) */
