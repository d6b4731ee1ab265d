/* SPDX-License-Identifier: MIT */

/* What makes one test case simpler than another. Each delta lowers one term of the cost and raises
 * none before it, which is why a search ends.
 */

#include "reducer/nir/test_case.h"

#include "ir/shader.h"

#include "nir_xfb_info.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

enum term {
   STRUCTURE,  /* instructions, control flow and functions */
   OPERATIONS, /* instructions other than constants */
   BITS,       /* in all values */
   INTERFACE,  /* variables, arguments and the like */
   DETAILS,    /* constants and flags */
   LAUNCH,
};

struct nc_test_case *
nc_test_case_create(const struct nc_stage *stages, unsigned stepped, const struct nc_launch *launch,
                    const struct nc_target *target, const char *guilty_pass)
{
   struct nc_test_case *test_case = rzalloc(NULL, struct nc_test_case);
   nc_clone_stages(test_case, test_case->stages, stages);
   test_case->stepped = stepped;
   test_case->launch = launch ? nc_launch_clone(test_case, launch) : NULL;
   /* A test's expected values hold for the whole kernel only. */
   for (unsigned i = 0; launch && i < launch->num_inputs; i++)
      test_case->launch->inputs[i].expected = (struct nc_expectation){0};
   test_case->target = target;
   test_case->guilty_pass = guilty_pass;
   return test_case;
}

unsigned
nc_constant_cost(uint64_t value)
{
   return util_bitcount64(value) + util_last_bit64(value);
}

bool
nc_has_source_hash(const shader_info *info)
{
   static const shader_info blank;
   return memcmp(info->source_blake3, blank.source_blake3, sizeof(blank.source_blake3)) != 0;
}

unsigned
nc_count_io_slots(const shader_info *info)
{
   return util_bitcount64(info->inputs_read) + util_bitcount64(info->outputs_written) +
          util_bitcount(info->patch_inputs_read) + util_bitcount(info->patch_outputs_written);
}

static uint64_t
detail_cost(nir_instr *instr)
{
   uint64_t cost = 0;
   if (instr->type == nir_instr_type_load_const) {
      const nir_load_const_instr *load = nir_instr_as_load_const(instr);
      for (unsigned i = 0; i < load->def.num_components; i++)
         cost += nc_constant_cost(nir_const_value_as_uint(load->value[i], load->def.bit_size));
   } else if (instr->type == nir_instr_type_intrinsic) {
      const nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
      for (unsigned i = 0; i < ARRAY_SIZE(intrin->const_index); i++)
         cost += intrin->const_index[i] != 0;
   } else if (instr->type == nir_instr_type_alu) {
      cost = nir_instr_as_alu(instr)->no_signed_wrap + nir_instr_as_alu(instr)->no_unsigned_wrap;
   }
   return cost;
}

static void
measure_impl(nir_function_impl *impl, uint64_t *cost)
{
   cost[INTERFACE] += exec_list_length(&impl->locals);
   nc_foreach_block(block, impl) {
      cost[STRUCTURE]++;
      nir_foreach_instr(instr, block) {
         const nir_def *def = nir_instr_def(instr);
         cost[STRUCTURE]++;
         cost[OPERATIONS] += instr->type != nir_instr_type_load_const;
         cost[BITS] += def ? def->num_components * def->bit_size : 0;
         cost[DETAILS] += detail_cost(instr);
      }
   }
}

static uint64_t
draw_cost(const struct nc_draw *draw)
{
   const struct nc_raster *raster = &draw->raster;
   return (uint64_t)draw->vertices + draw->instances + draw->first_vertex + draw->first_instance +
          draw->draw_id + draw->view + draw->indexed + draw->domain_points + draw->groups[0] +
          draw->groups[1] + draw->groups[2] + raster->primitives + raster->quads[0] +
          raster->quads[1] + raster->samples + util_bitcount64(raster->uncovered) + raster->layer +
          raster->viewport + raster->sample_shading + raster->back_facing;
}

static uint64_t
launch_cost(const struct nc_launch *launch)
{
   uint64_t cost = launch->compute.dimensions + (launch->schedule != 0) + launch->robust +
                   draw_cost(&launch->draw);
   for (unsigned i = 0; i < 3; i++)
      cost += (uint64_t)launch->compute.global_size[i] + launch->compute.local_size[i] +
              launch->compute.global_offset[i];
   for (unsigned i = 0; i < launch->num_inputs; i++) {
      const struct nc_input *input = &launch->inputs[i];
      cost += (uint64_t)input->size + input->skew + input->overlap.is_set + input->overlap.offset;
      for (unsigned byte = 0; input->bytes && byte < input->size; byte++)
         cost += nc_constant_cost(input->bytes[byte]);
   }
   return cost;
}

static uint64_t
hash_text(char *text, uint64_t hash)
{
   hash = XXH64(text, strlen(text), hash);
   ralloc_free(text);
   return hash;
}

static void
measure_stage(const struct nc_stage *stage, struct nc_variant *variant)
{
   const nir_shader *shader = stage->shader;
   uint64_t *cost = variant->cost;
   nir_foreach_function_impl(impl, shader)
      measure_impl(impl, cost);
   cost[STRUCTURE] += exec_list_length(&shader->functions);
   cost[INTERFACE] += exec_list_length(&shader->variables) + stage->interface->args.size +
                      stage->interface->rows.size + shader->constant_data_size +
                      shader->printf_info_count + shader->scratch_size + shader->info.shared_size +
                      (shader->xfb_info ? 1 + shader->xfb_info->output_count : 0);
   cost[DETAILS] += nc_has_source_hash(&shader->info) +
                    BITSET_COUNT(shader->info.system_values_read) +
                    nc_count_io_slots(&shader->info) + shader->info.float_controls_execution_mode;
   for (unsigned i = 0; i < 3; i++)
      cost[LAUNCH] += shader->info.workgroup_size[i];

   variant->size += nc_count_instrs(shader);
   variant->hash =
      hash_text(nc_interface_write(NULL, stage->interface), variant->hash + nc_shader_hash(shader));
}

void
nc_test_case_measure(struct nc_test_case *test_case)
{
   struct nc_variant *variant = &test_case->variant;
   *variant = (struct nc_variant){0};
   nc_foreach_stage(stage, test_case)
      measure_stage(stage, variant);
   if (test_case->launch) {
      variant->cost[LAUNCH] += launch_cost(test_case->launch);
      variant->hash = hash_text(nc_launch_write(NULL, test_case->launch), variant->hash);
   }

   /* The cost stands in for the parts of shader_info that a delta may change. */
   variant->hash = XXH64(variant->cost, sizeof(variant->cost), variant->hash);
}
