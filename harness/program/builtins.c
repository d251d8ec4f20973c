#include "program/builtins.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

#define SUB_GROUPS "cl_khr_subgroups or __opencl_c_subgroups or cl_intel_subgroups"
#define COLLECTIVES "__opencl_c_work_group_collective_functions"
#define IMAGES "__opencl_c_images"
#define HALVES "cl_khr_fp16"

#define WORK_GROUP .scope = CALLED_BY_WORK_GROUP
#define SUB_GROUP .scope = CALLED_BY_SUB_GROUP
#define VARIES .uniformity = UNIFORM_NEVER
#define UNIFORM .uniformity = UNIFORM_ALWAYS
#define BY_LANE .traits = (TRAIT_SUB_GROUPS | TRAIT_BY_REAL_ID)
#define LANES_OF(name) SUB_GROUP, VARIES, BY_LANE, .extension = (name)

/* The first row that matches a name is its row. */
static const Builtin builtins[] = {
    {"get_local_id", EFFECT_LOCAL_ID, VARIES},
    {"get_local_linear_id", EFFECT_LOCAL_ID, VARIES},
    {"get_global_id", EFFECT_GLOBAL_ID, VARIES},
    {"get_global_linear_id", EFFECT_GLOBAL_ID, VARIES},
    {"get_group_id", .effect = EFFECT_GROUP_ID},
    {"get_local_size", .traits = TRAIT_GROUP_SIZE},
    {"get_enqueued_local_size", .traits = TRAIT_GROUP_SIZE},
    {"get_num_groups", .traits = TRAIT_GROUP_SIZE},

    {"barrier", EFFECT_BARRIER, WORK_GROUP},
    {"work_group_barrier", EFFECT_BARRIER, WORK_GROUP, UNIFORM},
    {"sub_group_barrier", EFFECT_BARRIER, SUB_GROUP, VARIES, BY_LANE, .extension = SUB_GROUPS},
    {"__*barrier*", EFFECT_OTHER_BARRIER, VARIES, .traits = TRAIT_BY_REAL_ID},
    {"*barrier*", EFFECT_OTHER_BARRIER, VARIES},
    {"mem_fence", .effect = EFFECT_FENCE},
    {"write_mem_fence", .effect = EFFECT_FENCE},
    {"read_mem_fence", .effect = EFFECT_READ_FENCE},
    {"atomic_work_item_fence", EFFECT_FENCE, VARIES, .traits = TRAIT_ORDERED},

    {"atomic_init", EFFECT_ATOMIC_INIT, VARIES},
    {"atomic_load*", EFFECT_ATOMIC_LOAD, VARIES, .traits = TRAIT_ORDERED | TRAIT_POLLS},
    {"atomic_store*", EFFECT_ATOMIC_STORE, VARIES, .traits = TRAIT_ORDERED},
    {"atomic_flag_clear*", EFFECT_ATOMIC_STORE, VARIES, .traits = TRAIT_ORDERED},
    {"atomic_flag_*", EFFECT_ATOMIC_UPDATE, VARIES, .traits = TRAIT_ORDERED},
    {"atomic_exchange*", EFFECT_ATOMIC_UPDATE, VARIES,
     .traits = TRAIT_ORDERED | TRAIT_POLLS | TRAIT_EXCHANGES},
    {"atomic_fetch_*", EFFECT_ATOMIC_UPDATE, VARIES, .traits = TRAIT_ORDERED},
    {"atomic_compare_*", EFFECT_ATOMIC_COMPARE_EXCHANGE, VARIES,
     .traits = TRAIT_ORDERED | TRAIT_POLLS},
    {"atomic_cmpxchg", EFFECT_ATOMIC_CMPXCHG, VARIES, .traits = TRAIT_POLLS},
    {"atom_cmpxchg", EFFECT_ATOMIC_CMPXCHG, VARIES, .traits = TRAIT_POLLS},
    {"atomic_xchg", EFFECT_ATOMIC_UPDATE, VARIES, .traits = TRAIT_POLLS | TRAIT_EXCHANGES},
    {"atom_xchg", EFFECT_ATOMIC_UPDATE, VARIES, .traits = TRAIT_POLLS | TRAIT_EXCHANGES},
    {"atomic_*", EFFECT_ATOMIC_UPDATE, VARIES},
    {"atom_*", EFFECT_ATOMIC_UPDATE, VARIES},

    {"vloada_half*", EFFECT_VECTOR_LOAD, .traits = TRAIT_HALVES | TRAIT_ALIGNED},
    {"vload_half*", EFFECT_VECTOR_LOAD, .traits = TRAIT_HALVES},
    {"vload?", .effect = EFFECT_VECTOR_LOAD},
    {"vload16", .effect = EFFECT_VECTOR_LOAD},
    {"vstorea_half*", EFFECT_VECTOR_STORE, .traits = TRAIT_HALVES | TRAIT_ALIGNED},
    {"vstore_half*", EFFECT_VECTOR_STORE, .traits = TRAIT_HALVES},
    {"vstore?", .effect = EFFECT_VECTOR_STORE},
    {"vstore16", .effect = EFFECT_VECTOR_STORE},

    {"fract", .effect = EFFECT_SECOND_RESULT},
    {"frexp", .effect = EFFECT_SECOND_RESULT},
    {"lgamma_r", .effect = EFFECT_SECOND_RESULT},
    {"modf", .effect = EFFECT_SECOND_RESULT},
    {"remquo", .effect = EFFECT_SECOND_RESULT},
    {"sincos", .effect = EFFECT_SECOND_RESULT},

    {"async_work_group_copy", EFFECT_ASYNC_COPY, WORK_GROUP},
    {"async_work_group_strided_copy", EFFECT_ASYNC_STRIDED_COPY, WORK_GROUP},
    {"async_work_group_*", WORK_GROUP},
    {"wait_group_events", EFFECT_ASYNC_WAIT, WORK_GROUP},

    {"read_imageh", EFFECT_IMAGE_READ, .extension = HALVES},
    {"write_imageh", EFFECT_IMAGE_WRITE, .extension = HALVES},
    {"read_image*", EFFECT_IMAGE_READ, .extension = IMAGES},
    {"write_image*", EFFECT_IMAGE_WRITE, .extension = IMAGES},

    {"work_group_scan*", WORK_GROUP, VARIES, .traits = TRAIT_BY_REAL_ID, .extension = COLLECTIVES},
    {"work_group_broadcast", WORK_GROUP, UNIFORM, .traits = TRAIT_BY_REAL_ID | TRAIT_PARTIAL,
     .extension = COLLECTIVES},
    {"work_group_reduce*", WORK_GROUP, UNIFORM, .extension = COLLECTIVES},
    {"work_group_any", WORK_GROUP, UNIFORM, .extension = COLLECTIVES},
    {"work_group_all", WORK_GROUP, UNIFORM, .extension = COLLECTIVES},
    {"work_group_*", WORK_GROUP, UNIFORM},

    {"get_max_sub_group_size", UNIFORM, BY_LANE, .extension = SUB_GROUPS},
    {"get_*num_sub_groups", UNIFORM, .traits = TRAIT_SUB_GROUPS, .extension = SUB_GROUPS},
    {"get_sub_group_*", VARIES, BY_LANE, .extension = SUB_GROUPS},
    {"sub_group_shuffle_up", LANES_OF("cl_khr_subgroup_shuffle_relative")},
    {"sub_group_shuffle_down", LANES_OF("cl_khr_subgroup_shuffle_relative")},
    {"sub_group_shuffle*", LANES_OF("cl_khr_subgroup_shuffle")},
    {"sub_group_*ballot*", LANES_OF("cl_khr_subgroup_ballot")},
    {"sub_group_broadcast_first", LANES_OF("cl_khr_subgroup_ballot")},
    {"sub_group_non_uniform_broadcast", LANES_OF("cl_khr_subgroup_ballot")},
    {"sub_group_non_uniform_a*", LANES_OF("cl_khr_subgroup_non_uniform_vote")},
    {"sub_group_elect", LANES_OF("cl_khr_subgroup_non_uniform_vote")},
    {"sub_group_non_uniform_*", LANES_OF("cl_khr_subgroup_non_uniform_arithmetic")},
    {"sub_group_clustered_reduce*", LANES_OF("cl_khr_subgroup_clustered_reduce")},
    {"sub_group_*rotate", LANES_OF("cl_khr_subgroup_rotate")},
    {"sub_group_*reduce*", LANES_OF(SUB_GROUPS)},
    {"sub_group_*scan*", LANES_OF(SUB_GROUPS)},
    {"sub_group_*broadcast*", LANES_OF(SUB_GROUPS)},
    {"sub_group_any", LANES_OF(SUB_GROUPS)},
    {"sub_group_all", LANES_OF(SUB_GROUPS)},
    {"intel_sub_group_*", LANES_OF("cl_intel_subgroups")},
    {"*sub_group*", LANES_OF(NULL)},

    {"convert_half*", .extension = HALVES},
    {"convert_*_sat*", .effect = EFFECT_UNKNOWN},
    {"convert_*", .traits = TRAIT_CONVERTS},
    {"clamp", .traits = TRAIT_CLAMPS},
    {"mul24", .traits = TRAIT_24_BITS},
    {"mad24", .traits = TRAIT_24_BITS},
    {"smoothstep", .traits = TRAIT_PARTIAL},
    {"bitfield_*", .traits = TRAIT_PARTIAL},
    {"__builtin_unreachable", .traits = TRAIT_PARTIAL},
    {"printf", .effect = EFFECT_NONE},
    {"prefetch", .effect = EFFECT_NONE},
    {"__builtin_prefetch", .effect = EFFECT_NONE},
    {"to_global", .effect = EFFECT_NONE},
    {"to_local", .effect = EFFECT_NONE},
    {"to_private", .effect = EFFECT_NONE},
    {"get_fence", .effect = EFFECT_NONE},

    {"__builtin_amdgcn*", VARIES, .traits = TRAIT_BY_REAL_ID},
    {"__nvvm_*", VARIES, .traits = TRAIT_BY_REAL_ID},
    {"__*", VARIES},
    {"*local_id*", VARIES},
    {"*global_id*", VARIES},
    {"*", .effect = EFFECT_UNKNOWN},
};

const Builtin *builtin_named(const char *name)
{
    const Builtin *row = builtins;
    /* The first letter rules out most rows, and far more cheaply. */
    while ((*row->pattern != '*' && *row->pattern != *name) || fnmatch(row->pattern, name, 0) != 0)
        row++;
    return row;
}

bool builtin_is_atomic(const Builtin *builtin)
{
    return builtin->effect >= EFFECT_ATOMIC_INIT &&
           builtin->effect <= EFFECT_ATOMIC_COMPARE_EXCHANGE;
}

unsigned builtin_width(const char *name)
{
    return MAX((unsigned)g_ascii_strtoull(name + strcspn(name, G_CSET_DIGITS), NULL, 10), 1);
}
