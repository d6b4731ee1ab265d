/* SPDX-License-Identifier: MIT */

/* Which stages a generated pipeline has, and what they agree on. */

#include "fuzz/gen/graphics/graphics.h"

#include "fuzz/sample.h"
#include "ir/shader.h"
#include "passes/frontend/vulkan_features.h"

#define VS NC_STAGE(VERTEX)
#define TCS NC_STAGE(TESS_CTRL)
#define TES NC_STAGE(TESS_EVAL)
#define GS NC_STAGE(GEOMETRY)
#define FS NC_STAGE(FRAGMENT)
#define TASK NC_STAGE(TASK)
#define MESH NC_STAGE(MESH)

static const struct {
   unsigned stages, weight;
} shapes[] = {
   {VS, 8},           {FS, 12},
   {TCS, 2},          {TES, 2},
   {GS, 4},           {MESH, 2},
   {TASK, 1},         {VS | FS, 16},
   {VS | GS, 2},      {GS | FS, 2},
   {TCS | TES, 4},    {TES | FS, 1},
   {TES | GS, 1},     {MESH | FS, 2},
   {TASK | MESH, 1},  {VS | TCS | TES, 2},
   {VS | GS | FS, 1}, {VS | TCS | TES | FS, 1},
};

/* In the order in which they run. */
static const struct {
   mesa_shader_stage stage;
   const char *favoured_by;
} stages[] = {
   {MESA_SHADER_TASK, "MESA_SHADER_TASK"},
   {MESA_SHADER_MESH, "MESA_SHADER_MESH"},
   {MESA_SHADER_VERTEX, "MESA_SHADER_VERTEX"},
   {MESA_SHADER_TESS_CTRL, "MESA_SHADER_TESS_CTRL"},
   {MESA_SHADER_TESS_EVAL, "MESA_SHADER_TESS_EVAL"},
   {MESA_SHADER_GEOMETRY, "MESA_SHADER_GEOMETRY"},
   {MESA_SHADER_FRAGMENT, "MESA_SHADER_FRAGMENT"},
};

bool
nc_stages_suit(unsigned mask, const struct nc_wanted_stages *wanted)
{
   return !(mask & ~wanted->allowed) && (mask & wanted->any_of) &&
          (!wanted->linked || util_bitcount(mask) > 1);
}

static unsigned
weight_of(unsigned shape, const struct nc_wanted_stages *wanted, unsigned favoured)
{
   const unsigned mask = shapes[shape].stages;
   if (!nc_stages_suit(mask, wanted))
      return 0;
   return shapes[shape].weight * (mask & favoured ? 6 : 1) *
          (wanted->mostly_alone && util_bitcount(mask) == 1 ? 6 : 1);
}

bool
nc_can_generate_stages(const struct nc_wanted_stages *wanted)
{
   unsigned total = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(shapes); i++)
      total += weight_of(i, wanted, 0);
   return total;
}

static unsigned
choose_stages(struct nc_byte_stream *stream, const struct nc_wanted_stages *wanted,
              const struct nc_pass_source *source)
{
   unsigned favoured = 0, total = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(stages); i++)
      favoured |= nc_source_mentions(source, stages[i].favoured_by) << stages[i].stage;
   for (unsigned i = 0; i < ARRAY_SIZE(shapes); i++)
      total += weight_of(i, wanted, favoured);

   unsigned shape = 0;
   for (unsigned choice = nc_choose(stream, total); choice >= weight_of(shape, wanted, favoured);)
      choice -= weight_of(shape++, wanted, favoured);
   return shapes[shape].stages;
}

unsigned
nc_lacked_integer_sizes(const struct nc_target *target)
{
   return nc_has_vulkan(target) ? 0 : 8 | 16;
}

void
nc_generate_stages(struct nc_pipeline *out, struct nc_byte_stream *stream,
                   const struct nc_wanted_stages *wanted, const char *focus)
{
   static const enum tess_primitive_mode domains[] = {
      TESS_PRIMITIVE_TRIANGLES, TESS_PRIMITIVE_TRIANGLES, TESS_PRIMITIVE_QUADS,
      TESS_PRIMITIVE_ISOLINES};
   static const unsigned wide_rates[] = {64, 64, 6, 2}, narrow_rates[] = {64, 64, 64, 3};
   const struct nc_target *target = out->target;
   const struct nc_pass_source *favoured = nc_one_in(stream, 6) ? NULL : nc_find_pass_source(focus);
   struct nc_gen_pipeline pipeline = {.stages = choose_stages(stream, wanted, favoured)};
   pipeline.domain = nc_pick(stream, domains);
   pipeline.patch_vertices = nc_one_in(stream, 4) ? 1 + nc_choose(stream, 2) : 3;
   pipeline.has_payload = pipeline.stages & TASK;
   pipeline.wide_one_in = nc_pick(stream, wide_rates);
   pipeline.narrow_one_in = nc_pick(stream, narrow_rates);

   struct nc_stage *next = out->stages;
   for (unsigned i = 0; i < ARRAY_SIZE(stages); i++) {
      if (!(pipeline.stages & BITFIELD_BIT(stages[i].stage)))
         continue;
      struct nc_gen_stage stage = {.pipeline = &pipeline};
      struct nc_gen g;
      nc_gen_init(&g, stream, target);
      g.stage = &stage;
      g.portable = !target->is_generic;
      g.focus = focus;
      g.favoured = favoured;
      g.lacked_sizes = nc_lacked_integer_sizes(target);
      if (!nc_one_in(stream, 3) || (g.usual_bit_size & g.lacked_sizes))
         g.usual_bit_size = 32;
      g.max_width = 4;
      g.usual_width = MIN2(g.usual_width, 4);
      g.vulkan = g.lowered = true;
      g.volatile_one_in = 64;
      g.uniform_one_in = 3;
      g.subgroup_size = target->subgroup_size;
      next++->shader = nc_gen_shader(out->mem_ctx, &g, stages[i].stage);
   }
}
