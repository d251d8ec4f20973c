/* The probes of images, among which probe_image() chooses. */
#pragma once

#include "specification/pixels.h"

/* How a kernel spells an image of one kind. */
typedef struct {
    cl_mem_object_type kind;
    const char *type_name;
    unsigned axes; /* that a sampler works along; an array has its layers after them */
    bool is_array;
    const char *lanes; /* of a 4-vector of coordinates, those that it takes */
} ImageKind;

const ImageKind *image_kind(cl_mem_object_type kind);

/* What follows `read_image` and `write_image` for this format. */
const char *format_suffix(const Format *format);

const char *probe_image_read(const ProbeRequest *request, const Format *format, Probe *probe);
const char *probe_image_transfer(const ProbeRequest *request, const Format *format, Probe *probe);
