/* SPDX-License-Identifier: MIT */

/* What only some drivers give to passes that all share: their own loads and stores, and calls
 * through a pointer. A pass that does not know them might move a store past one, so only
 * loads of what nothing writes are run. The rest stand in dead code, and what a pass makes of them
 * is validated and not compared.
 */

#include "fuzz/gen/arguments.h"

/* Each letter is a source: a value, a buffer's index or its descriptor, a 64-bit base, the offset
 * or the address that differs between neighbours, or zero. Without an offset, neighbours differ in
 * their `base`.
 */
static const struct family {
   const char *load, *load_srcs;
   const char *store, *store_srcs;
   unsigned unit;           /* of an offset, in bytes */
   nir_variable_mode reads; /* if the load can be run */
} families[] = {
   /* clang-format off */
   {"load_uniform",                             "o",    NULL, NULL, 16, 0},
   {"load_stack",                               "",     "store_stack",      "v",     1, 0},
   {"load_global_amd",                          "bo",   "store_global_amd", "vbo",   1, nir_var_mem_global},
   {"load_buffer_amd",                          "dozz", "store_buffer_amd", "vdozz", 1, 0},
   {"load_const_ir3",                           "o",    "store_const_ir3",  "v",     4, 0},
   {"load_ssbo_intel",                          "io",   "store_ssbo_intel", "vio",   1, nir_var_mem_ssbo},
   {"load_ubo_uniform_block_intel",             "io",   NULL, NULL, 1, nir_var_mem_ubo},
   {"load_ssbo_uniform_block_intel",            "io",   NULL, NULL, 1, nir_var_mem_ssbo},
   {"load_shared_uniform_block_intel",          "o",    NULL, NULL, 1, 0},
   {"load_global_constant_uniform_block_intel", "a",    NULL, NULL, 1, nir_var_mem_global},
   {"ldc_nv",                                   "io",   NULL, NULL, 1, 0},
   /* clang-format on */
};

#define NUM_UNIFORMS 64
#define MAX_SHARED_BYTES 16384

struct neighbours {
   const struct family *family;
   nir_def *start; /* a multiple of 16 */
   nir_def *descriptor, *block;
   bool runs;
};

static nir_def *
source(struct nc_gen *g, const struct neighbours *n, char letter, unsigned offset, unsigned width)
{
   nir_builder *b = &g->b;
   switch (letter) {
   case 'v':
      return nc_gen_exact(g, 32, width);
   case 'd':
      return n->descriptor;
   case 'i':
      return n->block;
   case 'b':
      return nir_u2u64(b, g->uniform_input);
   case 'o':
      return nir_iadd_imm(b, n->start, offset);
   case 'a':
      return nir_iadd_imm(b, nir_iadd(b, nir_u2u64(b, g->uniform_input), nir_u2u64(b, n->start)),
                          offset);
   default:
      return nir_imm_int(b, 0);
   }
}

static void
access_neighbour(struct nc_gen *g, const struct neighbours *n)
{
   const struct family *family = n->family;
   const bool stores = family->store && !n->runs && nc_one_in(g->stream, 2);
   nir_intrinsic_instr *intr = nc_gen_named_intrinsic(g, stores ? family->store : family->load);
   if (!intr)
      return;

   const char *srcs = stores ? family->store_srcs : family->load_srcs;
   const unsigned offset = nc_choose(g->stream, 6) * MAX2(4 / family->unit, 1);
   const unsigned width = intr->num_components = 1 + nc_choose(g->stream, 2);
   for (unsigned i = 0; srcs[i]; i++)
      intr->src[i] = nir_src_for_ssa(source(g, n, srcs[i], offset, width));
   if (!strpbrk(srcs, "oa"))
      nir_intrinsic_set_base(intr, offset);
   if (nir_intrinsic_has_align_mul(intr))
      nir_intrinsic_set_align(intr, 4, 0);
   if (nir_intrinsic_has_range(intr))
      nir_intrinsic_set_range(intr, NUM_UNIFORMS);
   if (nir_intrinsic_has_write_mask(intr))
      nir_intrinsic_set_write_mask(intr, nir_component_mask(width));
   if (nir_intrinsic_has_memory_modes(intr))
      nir_intrinsic_set_memory_modes(intr, nir_var_mem_ssbo);
   if (nir_intrinsic_has_dest_type(intr))
      nir_intrinsic_set_dest_type(intr, nir_type_uint32);

   if (!stores)
      nir_def_init(&intr->instr, &intr->def, width, 32);
   nir_builder_instr_insert(&g->b, &intr->instr);
   if (!stores)
      nc_gen_store_result(g, &intr->def);
}

void
nc_gen_driver_access(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (g->portable)
      return;
   struct neighbours n = {.family = &nc_pick(g->stream, families)};
   if (nc_source_mentions(g->favoured, "nir_intrinsic_load_uniform ") && nc_one_in(g->stream, 3))
      n.family = families;

   const unsigned scope = g->num_values;
   const nir_variable_mode mode = n.family->reads;
   n.runs = mode && !g->in_helper && (mode != nir_var_mem_ssbo || g->other_is_read_only) &&
            nc_source_mentions(g->favoured, "_uniform_block_intel|nir_load_store_vectorize");
   n.block = n.runs && mode != nir_var_mem_global
                ? nc_gen_block_index(g, mode, NC_GEN_SLOT_RESTRICTED)
                : nir_imm_int(b, 0);
   nir_if *never = n.runs ? NULL : nir_push_if(b, nir_ine_imm(b, g->zero, 0));
   n.start = nc_one_in(g->stream, 3) ? nir_imm_int(b, 0)
                                     : nir_iand_imm(b, nc_gen_uniform(g, nir_type_int, 32, 1), 16);
   n.descriptor = nc_gen_uniform(g, nir_type_int, 32, 4);
   for (unsigned count = 2 + nc_choose(g->stream, 4); count; count--)
      access_neighbour(g, &n);
   nc_gen_end_scope(g, scope);
   if (never)
      nir_pop_if(b, never);
}

/* Values are live across the call, and so after the branch that it is in. */
void
nc_gen_dead_indirect_call(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   /* The call is never inlined, which rules most passes out. */
   if (g->portable || !nc_source_mentions(g->favoured, "indirect_callee"))
      return;
   nir_function *callee = nir_function_create(b->shader, NULL);
   callee->name = ralloc_asprintf(callee, "callee%u", exec_list_length(&b->shader->functions));
   callee->num_params = 1;
   callee->params = rzalloc(b->shader, nir_parameter);
   callee->params->num_components = 1;
   callee->params->bit_size = 32;

   nir_def *argument = nc_gen_exact(g, 32, 1), *pointer = nc_gen_uniform(g, nir_type_int, 64, 1);
   nir_def *live = nir_imul(b, nir_iadd_imm(b, nir_imm_int(b, 3), 4), nir_imm_int(b, 5));
   nir_push_if(b, nir_ine_imm(b, g->zero, 0));
   nir_build_indirect_call(b, callee, pointer, 1, &argument);
   if (nc_one_in(g->stream, 2))
      nc_gen_store_result(g, live);
   nir_pop_if(b, NULL);
   nc_gen_keep_exact(g, nir_iadd(b, live, argument));
}

/* The two halves of one of AMD's paired accesses. */
struct pair {
   unsigned start, offsets[2]; /* the first in bytes, the others in strides */
   unsigned bytes;             /* of each half */
   bool st64;
};

static nir_def *
address_of_half(struct nc_gen *g, const struct pair *pair, unsigned half)
{
   return nir_imm_int(&g->b,
                      pair->start + pair->offsets[half] * pair->bytes * (pair->st64 ? 64 : 1));
}

/* A constant, or a sum of one with what only a run knows to be zero. */
static nir_def *
start_of_pair(struct nc_gen *g, const struct pair *pair)
{
   nir_builder *b = &g->b;
   if (nc_one_in(g->stream, 2))
      return nir_imm_int(b, pair->start);
   return nir_iadd_imm(b, nir_ishl_imm(b, nir_iand_imm(b, g->invocation, 1), 3), pair->start);
}

/* These are run. One invocation stores a pair and loads its halves, or the other way round. */
void
nc_gen_shared_pairs(struct nc_gen *g)
{
   nir_builder *b = &g->b;
   if (!g->lowered || g->in_helper || !nc_source_mentions(g->favoured, "shared2_amd"))
      return;
   struct pair pair = {.bytes = nc_one_in(g->stream, 3) ? 8 : 4, .st64 = nc_one_in(g->stream, 3)};
   const unsigned stride = pair.bytes * (pair.st64 ? 64 : 1), most = pair.st64 ? 4 : 128;
   const unsigned distance = nc_one_in(g->stream, 2) ? 256 : pair.bytes;
   pair.start = align(b->shader->info.shared_size, 8) + distance * nc_choose(g->stream, 9);
   pair.offsets[0] = nc_one_in(g->stream, 2) ? nc_choose(g->stream, most) : 0;
   pair.offsets[1] = pair.offsets[0] +
                     (!pair.st64 && nc_one_in(g->stream, 3) ? 64 : 1 + nc_choose(g->stream, most));
   const unsigned end = pair.start + pair.offsets[1] * stride + pair.bytes;
   if (end > MAX_SHARED_BYTES)
      return;
   b->shader->info.shared_size = align(end, 16);

   const unsigned bit_size = 8 * pair.bytes;
   nir_def *values = nc_gen_exact(g, bit_size, 2);
   const bool stores = nc_one_in(g->stream, 2);
   nir_push_if(b, nir_ieq_imm(b, g->invocation, 0));
   if (stores) {
      nir_store_shared2_amd(b, values, start_of_pair(g, &pair), .offset0 = pair.offsets[0],
                            .offset1 = pair.offsets[1], .st64 = pair.st64);
   }
   for (unsigned half = 0; half < 2; half++) {
      const struct nc_place place = {.mode = nir_var_mem_shared,
                                     .offset = address_of_half(g, &pair, half),
                                     .align_mul = pair.bytes};
      if (stores)
         nc_gen_store_result(g, nc_gen_load(g, &place, 1, bit_size));
      else
         nc_gen_store(g, &place, nir_channel(b, values, half), 1);
   }
   if (!stores) {
      nc_gen_store_result(g, nir_load_shared2_amd(b, bit_size, start_of_pair(g, &pair),
                                                  .offset0 = pair.offsets[0],
                                                  .offset1 = pair.offsets[1], .st64 = pair.st64));
   }
   nir_pop_if(b, NULL);
}
