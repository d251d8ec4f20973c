#include "api/check/host_findings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

Origin origin_here(const char *function, const char *kernel)
{
    Origin origin = {.function = function, .kernel = kernel};

    backtrace(origin.stack, STACK_DEPTH);
    return origin;
}

/* The frame after the handler's is of the access itself. It is made to look like the others, which
 * are of the instruction after a call. */
Origin origin_of_access(const void *handler)
{
    Origin origin = origin_here(NULL, NULL);

    for (size_t i = 1; i < STACK_DEPTH; i++) {
        if (origin.stack[i - 1] == handler)
            origin.stack[i] = (uint8_t *)origin.stack[i] + 1;
    }
    return origin;
}

/* Returns false for a frame that is not the application's. */
static bool describe_frame(const uint8_t *return_address, LogFrame *frame)
{
    const uint8_t *call = return_address - 1;
    struct link_map *module = NULL;
    Dl_info info, own;

    if (!dladdr1(call, &info, (void **)&module, RTLD_DL_LINKMAP) ||
        !dladdr((void *)describe_frame, &own) || info.dli_fbase == own.dli_fbase ||
        strstr(module->l_name, "/libOpenCL") || strstr(module->l_name, "/libc.so"))
        return false;

    *frame = (LogFrame){.address = (uintptr_t)call - module->l_addr};
    set_text(frame->symbol, info.dli_sname);
    set_text(frame->module, module->l_name);
    return *frame->module ||
           readlink("/proc/self/exe", frame->module, sizeof frame->module - 1) > 0;
}

static void describe_call(const Party *party, LogCall *call)
{
    const Origin *origin = party->origin;

    set_text(call->function, origin->function);
    set_text(call->kernel, origin->kernel);
    set_text(call->parameter, party->parameter);
    call->writes = party->writes;
    for (size_t i = 0; i < STACK_DEPTH && origin->stack[i] && call->frame_count < LOG_FRAMES; i++)
        call->frame_count += describe_frame(origin->stack[i], &call->frames[call->frame_count]);
}

static uint64_t key_of(const HostFinding *finding)
{
    uint64_t key = hash_of_text(hash_mix(LOG_HOST, finding->fault), finding->reason);

    for (size_t i = 0; i < COUNT_OF(finding->parties) && finding->parties[i].origin; i++) {
        const Origin *origin = finding->parties[i].origin;
        key = hash_of_text(hash_of_text(key, origin->function), origin->kernel);
        for (size_t depth = 0; depth < STACK_DEPTH; depth++)
            key = hash_mix(key, (uintptr_t)origin->stack[depth]);
    }
    return key;
}

LogRecord *report_host(const HostFinding *finding)
{
    static LogHost draft; /* too large for the stack of a signal handler */
    const uint64_t key = key_of(finding);
    LogRecord *record = log_find(key);

    if (!record) {
        memset(&draft, 0, sizeof draft);
        draft.fault = finding->fault;
        draft.bytes = finding->bytes;
        draft.code = finding->code;
        set_text(draft.reason, finding->reason);
        set_text(draft.details, finding->details);
        for (size_t i = 0; i < COUNT_OF(finding->parties) && finding->parties[i].origin; i++)
            describe_call(&finding->parties[i], &draft.calls[i]);
        record = log_add(key, LOG_HOST, &draft, sizeof draft);
    }
    log_count(record, 1);
    return record;
}
