/* SPDX-License-Identifier: MIT */

#include "passes/targets/screen.h"

bool
nc_within_limits(struct nc_pipeline *pipeline, const nir_shader *shader)
{
   const struct nc_limits *limits = &pipeline->target->limits;
   const shader_info *info = &shader->info;
   const uint16_t *size = info->workgroup_size;
   const struct {
      uint64_t used;
      unsigned limit;
      const char *what;
   } needs[] = {
      {info->workgroup_size_variable ? 1 : (uint64_t)size[0] * size[1] * size[2],
       limits->invocations, "invocations in a workgroup"},
      {info->shared_size, limits->shared_bytes, "bytes of shared memory"},
      {info->num_ubos, limits->ubos, "uniform buffers"},
      {info->num_ssbos, limits->ssbos, "storage buffers"},
      {info->num_images, limits->images, "images"},
      {info->num_textures, limits->textures, "textures"},
      {BITSET_LAST_BIT(info->samplers_used), limits->samplers, "samplers"},
   };

   for (unsigned i = 0; i < ARRAY_SIZE(needs); i++) {
      if (needs[i].used > needs[i].limit) {
         pipeline->skip = ralloc_asprintf(pipeline->mem_ctx, "%s allows at most %u %s",
                                          pipeline->target->name, needs[i].limit, needs[i].what);
         return false;
      }
   }
   return true;
}
