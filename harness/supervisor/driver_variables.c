/* What is listed here gets into results and reproducers, which people publish. So names are given
 * whole: a prefix would also take in a POCL_API_TOKEN or a NEO4J_PASSWORD.
 *
 * Variables that say where files go, what is logged or which devices are listed are left out.
 * Shards of one run may well differ in them. */
#include "supervisor/driver_settings.h"

static const char pocl[] =
    "POCL_(AFFINITY|BINARY_SPECIALIZE_WG|BITCODE_FINALIZER|BUILDING|DEVICES|"
    "DRIVER_VERSION_OVERRIDE|ENABLE_UNINIT|EXTRA_BUILD_FLAGS|FORCE_PARALLEL_OUTER_LOOP|"
    "FULL_REPLICATION_THRESHOLD|IGNORE_CL_STD|KERNELLIB_NAME|MAX_COMPUTE_UNITS|MAX_PTHREAD_COUNT|"
    "MAX_WORK_GROUP_SIZE|MEMORY_LIMIT|OFFLINE_COMPILE|PTHREAD_MIN_THREADS|SIG(FPE|USR2)_HANDLER|"
    "WILOOPS_MAX_UNROLL_COUNT|WORK_GROUP_(METHOD|SPECIALIZATION)|"
    "VECTORIZER_(FORCE|PREFER)_VECTOR_WIDTH|TBB_(DEV_PER_NUMA_NODE|GRAIN_SIZE|PARTITIONER)|"
    "CPU_(LOCAL_MEM_SIZE|M(AX|IN)_CU_COUNT|VENDOR_ID_OVERRIDE)|"
    "CUDA_(DISABLE_QUEUE_THREADS|GPU_ARCH|VERIFY_MODULE)|"
    "LLVM_(ALWAYS_INLINE|CPU_NAME|GLOBAL_CONTEXT|MOVE_NONKERNELS|VERIFY)|"
    "(BASIC|PTHREAD|CPU|CUDA)\\d+_PARAMETERS)";

static const char mesa[] =
    "RUSTICL_(CL_VERSION|DEBUG|DEVICE_TYPE|FEATURES|MAX_WORK_GROUPS)|"
    "CLOVER_(EXTRA_(BUILD|COMPILE|LINK)_OPTIONS|(DEVICE|DEVICE_CLC|PLATFORM)_VERSION_OVERRIDE)|"
    "LP_(CL|DEBUG|FORCE_SSE2|NATIVE_VECTOR_WIDTH|NUM_THREADS|PERF)|GALLIVM_(DEBUG|PERF)|"
    "GALLIUM_(DRIVER|NOSSE|OVERRIDE_CPU_CAPS|THREAD)|NIR_(DEBUG|SKIP)|(ACO|AMD|INTEL)_DEBUG";

static const char intel[] =
    "CL_CONFIG_(CHANNEL_DEPTH_EMULATION_MODE|DEVICES|ENABLE_PARALLEL_COPY|LLVM_OPTIONS|LTO_PM|"
    "REPLACE_IR_(AFTER|BEFORE)_OPTIMIZER|STACK_(DEFAULT|EXTRA)_SIZE|"
    "USE_(FAST_RELAXED_MATH|NATIVE_DEBUGGER|TRAPPING|VECTORIZER))|"
    "CL_CONFIG_CPU_(EXPENSIVE_MEM_OPT|O0_VECTORIZATION|REQD_SUB_GROUP_SIZE|RT_LOOP_UNROLL_FACTOR|"
    "STREAMING_ALWAYS|SUB_GROUP_CONSTRUCTION|TARGET_ARCH|TBB_NUM_WORKERS|VECTORIZER_MODE|"
    "FORCE_((GLOBAL|LOCAL|PRIVATE)_MEM|MAX_MEM_ALLOC|(MAX_)?WORK_GROUP)_SIZE)|"
    "(DPCPP|SYCL)_CPU_(CU_AFFINITY|NUM_CUS|PLACES|SCHEDULE)|IGC_(ExtraOCL|VISA)Options";

/* Intel's GPU driver has over a thousand switches, too many to list. They are known by their
 * spelling, and by having a small number for a value. */
static const char intel_switches[] =
    "(?!.*(?i:token|secret|passw|passcode|auth|cred|apikey|pin$|cache|dump))"
    "((NEO_)?(Override|Enable|Disable|Force)|IGC_)[A-Z]\\w*[a-z]\\w*|"
    "NEOReadDebugKeys|NEO_FP64_EMULATION";

static const char nvidia[] =
    "CUDA_(LAUNCH_BLOCKING|(FORCE|DISABLE)_(PTX_)?JIT|FORCE_PRELOAD_LIBRARIES|"
    "MODULE_(DATA_)?LOADING|DEVICE_MAX_(COPY_)?CONNECTIONS|SCALE_LAUNCH_QUEUES)";

static const char amd[] =
    "AMD_OCL_((BUILD|LINK)_OPTIONS(_APPEND)?|SC_LIB|WAIT_COMMAND)|AMD_GPU_FORCE_SINGLE_FP_DENORM|"
    "OCL_SET_SVM_SIZE|GPU_(MAX_WORKGROUP_SIZE(_[23]D_[XYZ])?|MAX_(HEAP|SUBALLOC)_SIZE|"
    "MAX_HW_QUEUES|(MAX|SINGLE)_ALLOC_PERCENT|FLUSH_ON_EXECUTION|FORCE_64BIT_PTR|BLIT_ENGINE_TYPE|"
    "USE_(SYNC_OBJECTS|DEVICE_QUEUE)|NUM_(COMPUTE_RINGS|MEM_DEPENDENCY)|WAVES_PER_SIMD|"
    "STAGING_BUFFER_SIZE|PINNED_(MIN_)?XFER_SIZE|"
    "ENABLE_(LARGE_ALLOCATION|LC|PAL|WAVE32_MODE|WGP_MODE))|"
    "HSA_(OVERRIDE_GFX_VERSION|XNACK|CU_MASK|ENABLE_(SDMA|INTERRUPT|COARSE_GRAIN_SVM)|"
    "FORCE_FINE_GRAIN_PCIE|NO_SCRATCH_RECLAIM|LOCAL_MEMORY_ENABLE|KERNARG_POOL_SIZE)";

/* The loader's layers, and the controls of the Intercept Layer that change what a driver gets. */
static const char layers[] =
    "OPENCL_LAYERS|CLI_(Append(Build|Link)Options|(Finish|Flush)AfterEnqueue|"
    "FlushAfterEnqueueBarrier|(InOrder|NoProfiling|DummyOutOfOrder)Queue|NullEnqueue|"
    "NullLocalWorkSize[XYZ]?|InitializeBuffers|Prepend(ProgramSource|DeviceExtensions)|"
    "Inject(Program(Source|Binaries|SPIRV)|Buffers|Images))";

static const struct {
    DriverFamily family; /* FAMILY_OTHER stands for all */
    const char *names, *values;
} drivers[] = {
    {FAMILY_POCL, pocl, NULL},     {FAMILY_MESA, mesa, NULL},
    {FAMILY_INTEL, intel, NULL},   {FAMILY_INTEL, intel_switches, "-?\\d{1,5}"},
    {FAMILY_NVIDIA, nvidia, NULL}, {FAMILY_AMD, amd, NULL},
    {FAMILY_OTHER, layers, NULL},
};

static bool is_whole_match(const char *pattern, const char *text)
{
    g_autofree char *whole = g_strconcat("\\A(?:", pattern, ")\\z", NULL);
    return g_regex_match_simple(whole, text, G_REGEX_RAW, 0);
}

bool driver_reads(const DeviceInfo *device, const char *name, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        if (device && drivers[i].family != FAMILY_OTHER && drivers[i].family != device->family)
            continue;
        if (is_whole_match(drivers[i].names, name) &&
            (!drivers[i].values || is_whole_match(drivers[i].values, value)))
            return true;
    }
    return false;
}
