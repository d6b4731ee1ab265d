/* SPDX-License-Identifier: MIT */

/* Whether a header suits the target. */

#include "corpus/piglit/header.h"

static bool
has_extension(const struct nc_caps *caps, const char *name)
{
   const struct {
      const char *name;
      bool present;
   } extensions[] = {
      {"cl_khr_byte_addressable_store", true},
      {"cl_khr_global_int32_base_atomics", true},
      {"cl_khr_global_int32_extended_atomics", true},
      {"cl_khr_local_int32_base_atomics", true},
      {"cl_khr_local_int32_extended_atomics", true},
      {"cl_khr_expect_assume", true},
      {"cl_khr_extended_bit_ops", true},
      {"cl_khr_integer_dot_product", true},
      {"cl_khr_icd", true},
      {"cles_khr_int64", true},
      {"cl_khr_fp16", caps->fp16},
      {"cl_khr_fp64", caps->fp64},
      {"cl_khr_int64_base_atomics", caps->int64_atomics},
      {"cl_khr_int64_extended_atomics", caps->int64_atomics},
      {"cl_khr_3d_image_writes", caps->images},
      {"cl_khr_depth_images", caps->images},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(extensions); i++) {
      if (!strcmp(name, extensions[i].name))
         return extensions[i].present;
   }
   return caps->subgroups && nc_starts_with(name, "cl_khr_subgroup");
}

const char *
nc_header_refusal(struct nc_header *header, const struct nc_caps *caps)
{
   if (header->expect_build_failure)
      return "its header expects the build to fail";
   if (header->is_binary)
      return "its program is a binary for some device";
   if (header->other_device)
      return ralloc_asprintf(header, "it is only for devices that match '%.200s'",
                             header->other_device);
   if (header->needs_images && !caps->images)
      return "the target has no images";
   if (header->min_version > 12 && header->min_version < 30 && !caps->generic_pointers)
      return "the target has no generic pointers, which OpenCL C 2.0 needs";

   util_dynarray_foreach(&header->extensions, const char *, name) {
      if (!has_extension(caps, *name))
         return ralloc_asprintf(header, "the target has no %.200s", *name);
   }
   return NULL;
}
