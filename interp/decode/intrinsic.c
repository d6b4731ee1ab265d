/* SPDX-License-Identifier: MIT */

/* Decodes intrinsics and texture instructions: finds the row that runs each, and reads its indices
 * once. One that no table knows stops the run, but only if it is reached.
 */

#include "interp/decode/decoder.h"
#include "interp/intrinsics/texture.h"
#include "interp/monitors/happens_before.h"
#include "interp/stages/io.h"

static const struct nc_intrinsic *const tables[] = {
   nc_memory_intrinsics,   nc_deref_intrinsics,      nc_descriptor_intrinsics,
   nc_system_intrinsics,   nc_subgroup_intrinsics,   nc_image_intrinsics,
   nc_register_intrinsics, nc_conversion_intrinsics, nc_matrix_intrinsics,
   nc_counter_intrinsics,
};

#define STAGE(name) BITFIELD_BIT(MESA_SHADER_##name)
#define GRAPHICS (BITFIELD_MASK(MESA_SHADER_FRAGMENT + 1) | STAGE(TASK) | STAGE(MESH))

static const struct {
   unsigned stages;
   const struct nc_intrinsic *table;
} stage_tables[] = {
   {GRAPHICS, nc_io_intrinsics},
   {GRAPHICS, nc_graphics_system_intrinsics},
   {UINT_MAX, nc_derivative_intrinsics},
   {STAGE(GEOMETRY), nc_geometry_intrinsics},
   {STAGE(FRAGMENT), nc_fragment_intrinsics},
   {STAGE(FRAGMENT), nc_interpolation_intrinsics},
   {STAGE(FRAGMENT), nc_io_deref_intrinsics},
   {STAGE(TASK) | STAGE(MESH), nc_mesh_intrinsics},
};

const struct nc_dialect *const nc_dialects[] = {
   &nc_amd_dialect, &nc_amd_abi_dialect,  &nc_r600_dialect, &nc_brw_dialect,
   &nc_ir3_dialect, &nc_panfrost_dialect, &nc_gl_dialect,   NULL,
};

static void
unknown_intrinsic(struct nc_invocation *inv)
{
   nc_abandon_run(inv, ralloc_asprintf(inv->machine->run, "the executor does not know %s",
                                       nir_intrinsic_infos[inv->current->intr->intrinsic].name));
}

static const struct nc_intrinsic *
row_in(const struct nc_intrinsic *table, nir_intrinsic_op op)
{
   for (const struct nc_intrinsic *row = table; row->run || row->name; row++) {
      if (row->name ? !strcmp(row->name, nir_intrinsic_infos[op].name) : row->op == op)
         return row;
   }
   return NULL;
}

static const struct nc_intrinsic *
common_row(nir_intrinsic_op op, mesa_shader_stage stage)
{
   static const struct nc_intrinsic unknown = {.run = unknown_intrinsic};
   const struct nc_intrinsic *row = NULL;
   for (unsigned i = 0; i < ARRAY_SIZE(tables) && !row; i++)
      row = row_in(tables[i], op);
   for (unsigned i = 0; i < ARRAY_SIZE(stage_tables) && !row; i++) {
      if (stage_tables[i].stages & BITFIELD_BIT(stage))
         row = row_in(stage_tables[i].table, op);
   }
   return row ? row : &unknown;
}

static const struct nc_intrinsic *
find_row(const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   /* For each intrinsic seen so far: the dialects' rows, and then the common one. */
   static const struct nc_intrinsic
      *cache[MESA_SHADER_MESH + 1][nir_num_intrinsics][ARRAY_SIZE(nc_dialects)];
   const mesa_shader_stage stage = program->io ? program->shader->info.stage : MESA_SHADER_COMPUTE;
   const struct nc_intrinsic **rows = cache[stage][intr->intrinsic];
   if (!rows[0]) {
      unsigned count = 0;
      for (const struct nc_dialect *const *dialect = nc_dialects; *dialect; dialect++) {
         const struct nc_intrinsic *row = row_in((*dialect)->intrinsics, intr->intrinsic);
         if (row)
            rows[count++] = row->run ? row : common_row(row->same_as, stage);
      }
      rows[count] = common_row(intr->intrinsic, stage);
   }

   while ((*rows)->applies && !(*rows)->applies(intr, program))
      rows++;
   return *rows;
}

void
nc_give_undefined(struct nc_invocation *inv, uint32_t provenance)
{
   if (!provenance)
      provenance = nc_provenance(NC_CAUSE_OUTSIDE, inv->current->op);
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_dest(inv)[c] = nc_undefined(inv->current->bit_size, provenance);
}

void
nc_do_nothing(UNUSED struct nc_invocation *inv)
{
}

static void
read_indices(struct nc_decoded_instr *decoded, const nir_intrinsic_instr *intr)
{
   if (nir_intrinsic_has_base(intr))
      decoded->base = nir_intrinsic_base(intr);
   if (nir_intrinsic_has_write_mask(intr))
      decoded->write_mask = nir_intrinsic_write_mask(intr);
   if (nir_intrinsic_has_offset_shift(intr))
      decoded->offset_shift = nir_intrinsic_offset_shift(intr);
   if (nir_intrinsic_has_align_mul(intr)) {
      decoded->align_mul = nir_intrinsic_align_mul(intr);
      decoded->align_offset = nir_intrinsic_align_offset(intr);
   }

   const unsigned access = nir_intrinsic_has_access(intr) ? nir_intrinsic_access(intr) : 0;
   decoded->atomic = nir_intrinsic_has_atomic_op(intr) || (access & NC_ACCESS_ATOMIC) ||
                     intr->intrinsic == nir_intrinsic_printf ||
                     intr->intrinsic == nir_intrinsic_shared_append_amd ||
                     intr->intrinsic == nir_intrinsic_shared_consume_amd ||
                     nc_starts_with(nir_intrinsic_infos[intr->intrinsic].name, "atomic_counter");
   decoded->speculative = access & ACCESS_CAN_SPECULATE;
   decoded->reorderable = access & ACCESS_CAN_REORDER;
}

static void
note_features(struct nc_program *program, const struct nc_decoded_instr *decoded)
{
   const unsigned promises = ACCESS_RESTRICT | ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER;
   const nir_intrinsic_instr *intr = decoded->intr;
   program->has_atomics |= decoded->atomic;
   program->restricts_aliasing |=
      nir_intrinsic_has_image_dim(intr) ||
      (nir_intrinsic_has_access(intr) && (nir_intrinsic_access(intr) & promises));
   switch (decoded->intr->intrinsic) {
   case nir_intrinsic_get_ssbo_size:
   case nir_intrinsic_get_ubo_size:
   case nir_intrinsic_deref_buffer_array_length:
      program->reads_buffer_size = true;
      break;
   case nir_intrinsic_load_base_global_invocation_id:
      program->reads_global_offset = true;
      break;
   case nir_intrinsic_convert_alu_types:
   case nir_intrinsic_reduce:
   case nir_intrinsic_inclusive_scan:
   case nir_intrinsic_exclusive_scan:
      program->has_floats = true;
      break;
   default:
      break;
   }
}

static void
decode_call_to_row(struct nc_decoder *decoder, nir_intrinsic_instr *intr)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
   const struct nc_intrinsic *row = find_row(intr, decoder->program);
   struct nc_decoded_instr *decoded =
      nc_emit_instr(decoder, row->convergent ? NC_OP_CONVERGENT : NC_OP_INSTR, &intr->instr,
                    row->run, info->num_srcs);
   decoded->intr = intr;
   decoder->program->has_subgroups |= row->convergent;
   read_indices(decoded, intr);
   note_features(decoder->program, decoded);

   for (unsigned i = 0; i < info->num_srcs; i++) {
      nir_deref_instr *deref = i < 2 ? nir_src_as_deref(intr->src[i]) : NULL;
      decoded->srcs[i] = nc_register(decoder, intr->src[i].ssa);
      decoded->read_masks[i] = nir_component_mask(intr->src[i].ssa->num_components) &
                               (info->src_components[i] ? UINT32_MAX : decoded->write_mask);
      if (deref)
         decoded->pointers[i] = nc_decode_pointer(decoder, deref);
   }
}

void
nc_decode_intrinsic(struct nc_decoder *decoder, nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_param:
      nc_emit_moves(decoder, &intr->instr, nc_register(decoder, &intr->def),
                    decoder->function->params[nir_intrinsic_param_idx(intr)],
                    intr->def.num_components);
      break;
   case nir_intrinsic_decl_reg:
      nc_emit(decoder,
              (struct nc_op){NC_OP_FORGET, .dest = nc_register(decoder, &intr->def),
                             .src = {nir_intrinsic_num_components(intr) *
                                     MAX2(nir_intrinsic_num_array_elems(intr), 1)},
                             .mask = nc_mask(nir_intrinsic_bit_size(intr)), .instr = &intr->instr});
      break;
   case nir_intrinsic_barrier:
      if (nir_intrinsic_execution_scope(intr) >= SCOPE_WORKGROUP) {
         decoder->program->has_barriers = true;
         nc_emit(decoder, (struct nc_op){NC_OP_BARRIER, .instr = &intr->instr});
      } else if (nir_intrinsic_execution_scope(intr) == SCOPE_SUBGROUP) {
         decode_call_to_row(decoder, intr);
      } else {
         nc_emit_instr(decoder, NC_OP_INSTR, &intr->instr, nc_run_fence, 0)->intr = intr;
      }
      break;
   default:
      decode_call_to_row(decoder, intr);
      if (decoder->program->io)
         nc_decode_graphics_intrinsic(decoder, intr);
   }
}

static void
run_common_tex(struct nc_invocation *inv)
{
   nc_run_tex(inv, NULL);
}

static nc_handler
find_tex_handler(const nir_tex_instr *tex)
{
   for (const struct nc_dialect *const *dialect = nc_dialects; *dialect; dialect++) {
      const nc_handler run = (*dialect)->decode_tex ? (*dialect)->decode_tex(tex) : NULL;
      if (run)
         return run;
   }
   return run_common_tex;
}

void
nc_decode_tex(struct nc_decoder *decoder, nir_tex_instr *tex)
{
   const bool convergent = nc_tex_reads_quad(decoder->program->shader, tex);
   struct nc_decoded_instr *decoded =
      nc_emit_instr(decoder, convergent ? NC_OP_CONVERGENT : NC_OP_INSTR, &tex->instr,
                    find_tex_handler(tex), tex->num_srcs);
   for (unsigned i = 0; i < tex->num_srcs; i++) {
      decoded->srcs[i] = nc_register(decoder, tex->src[i].src.ssa);
      decoded->read_masks[i] = nir_component_mask(tex->src[i].src.ssa->num_components);
   }
   decoder->program->has_floats = true;
   decoder->program->has_subgroups |= convergent;
}
