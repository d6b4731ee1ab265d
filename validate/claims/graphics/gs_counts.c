/* SPDX-License-Identifier: MIT */

/* nir_gs_count_vertices_and_primitives: a count that it knows is the one that every invocation
 * sets. The interpreter holds those against what is emitted.
 */

#include "validate/claims/family.h"

#include <inttypes.h>

#include "ir/shader.h"

#define NUM_STREAMS 4

static void
test(struct nc_invocation *inv, const struct nc_claim *claim)
{
   const struct nc_value *value = nc_claimed_value(inv, claim);
   if (value->undefined || nc_claim_holds(inv, claim, value->bits == claim->number))
      return;

   struct nc_witness *witness =
      nc_refute(inv, claim, claim->instr,
                "the count of %s in stream %u is said to be %" PRIu64 ", but is %" PRIu64,
                (const char *)claim->data, nir_intrinsic_stream_id(nc_as_intrinsic(claim->instr)),
                claim->number, value->bits);
   witness->kind = claim->data;
}

static void
gather(struct nc_claim_set *set)
{
   static const char *const names[] = {"vertices", "primitives", "decomposed-primitives"};
   int answers[ARRAY_SIZE(names)][NUM_STREAMS];
   if (set->shader->info.stage != MESA_SHADER_GEOMETRY)
      return;

   nir_gs_count_vertices_and_primitives(set->shader, answers[0], answers[1], answers[2],
                                        NUM_STREAMS);
   nc_foreach_instr(instr, set->shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!intr || intr->intrinsic != nir_intrinsic_set_vertex_and_primitive_count)
         continue;
      for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
         const int answer = answers[i][nir_intrinsic_stream_id(intr) % NUM_STREAMS];
         if (answer >= 0) {
            nc_claim_after(set, instr,
                           (struct nc_claim){test, instr, intr->src[i].ssa, .number = answer,
                                             .data = names[i]});
         }
      }
   }
}

const struct nc_claim_family nc_gs_count_analysis = {"nir_gs_count_vertices_and_primitives",
                                                     .gather = gather};
