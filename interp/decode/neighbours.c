/* SPDX-License-Identifier: MIT */

/* The other stages of a pipeline. Each is decoded once, however often the shader changes. */

#include "interp/decode/decoder.h"

void
nc_decode_neighbours(struct nc_program *program)
{
   struct nc_neighbours *neighbours = program->interface->neighbours;
   for (unsigned i = 0; neighbours && i < neighbours->num_stages; i++) {
      const struct nc_stage *stage = &neighbours->stages[i];
      if (stage->shader->info.stage == program->shader->info.stage)
         continue;
      if (!neighbours->programs[i])
         neighbours->programs[i] = nc_decode_neighbour(neighbours, stage, program->library);

      const struct nc_program *neighbour = neighbours->programs[i];
      program->has_atomics |= neighbour->has_atomics;
      program->reads_buffer_size |= neighbour->reads_buffer_size;
      if (!program->error)
         program->error = neighbour->error;
      if (!neighbour->io || nc_num_args(stage->interface) != nc_num_args(program->interface))
         program->error = "its stages do not make a pipeline";
      if (MAX2(program->num_ops, neighbour->num_ops) >> NC_NEIGHBOUR_SHIFT)
         program->error = "the shader is too large to run";
   }
}

unsigned
nc_list_programs(const struct nc_program *program,
                 const struct nc_program *stages[NC_MAX_STAGES + 1])
{
   const struct nc_neighbours *neighbours = program->io ? program->interface->neighbours : NULL;
   const int own = nc_stage_order(program->shader->info.stage);
   const unsigned total = neighbours ? neighbours->num_stages : 0;
   unsigned count = 0, i = 0;
   for (; i < total && nc_stage_order(neighbours->stages[i].shader->info.stage) < own; i++)
      stages[count++] = neighbours->programs[i];
   stages[count++] = program;
   for (; i < total; i++) {
      if (nc_stage_order(neighbours->stages[i].shader->info.stage) > own)
         stages[count++] = neighbours->programs[i];
   }
   return count;
}

const nir_instr *
nc_op_instr(const struct nc_program *program, uint32_t op)
{
   const struct nc_neighbours *neighbours = program->interface->neighbours;
   for (unsigned i = 0; neighbours && op >> NC_NEIGHBOUR_SHIFT && i < neighbours->num_stages; i++) {
      const struct nc_program *neighbour = neighbours->programs[i];
      if (neighbour && op - neighbour->first_op < neighbour->num_ops)
         return nc_op_instr(neighbour, op);
   }

   const struct nc_op *found = &program->ops[op < program->first_op ? 0 : op - program->first_op];
   const bool is_decoded = found->code == NC_OP_INSTR || found->code == NC_OP_CONVERGENT ||
                           found->code == NC_OP_ALU_VECTOR;
   return is_decoded ? found->decoded->instr : found->instr;
}
