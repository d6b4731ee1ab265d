/* SPDX-License-Identifier: MIT */

/* Where operands come from, and where results go. */

#include "fuzz/gen/arguments.h"

void
nc_gen_init(struct nc_gen *g, struct nc_byte_stream *stream, const struct nc_target *target)
{
   static const unsigned bit_sizes[] = {32, 32, 32, 64, 64, 16, 8};
   static const unsigned widths[] = {1, 1, 1, 1, 2, 3, 4, 4, 8, 16};
   *g = (struct nc_gen){.stream = stream, .target = target};
   g->usual_bit_size = nc_pick(stream, bit_sizes);
   g->usual_width = nc_pick(stream, widths);
   g->max_width = g->usual_width > 4 || nc_one_in(stream, 3) ? NIR_MAX_VEC_COMPONENTS : 4;
}

nir_alu_type
nc_gen_kind_of(nir_alu_type type)
{
   const nir_alu_type base = nir_alu_type_get_base_type(type);
   return base == nir_type_uint ? nir_type_int : base;
}

bool
nc_gen_has_type(const struct nc_gen *g, nir_alu_type kind, unsigned bit_size)
{
   if (kind == nir_type_float)
      return bit_size == 32 || (bit_size == 16 && g->target->caps.fp16) ||
             (bit_size == 64 && g->target->caps.fp64);
   return (kind == nir_type_bool) == (bit_size == 1) && !(bit_size & g->lacked_sizes);
}

unsigned
nc_gen_bit_size(struct nc_gen *g, nir_alu_type kind)
{
   if (kind == nir_type_bool)
      return 1;
   const unsigned bit_size =
      nc_one_in(g->stream, 4) ? 8u << nc_choose(g->stream, 4) : g->usual_bit_size;
   return nc_gen_has_type(g, kind, bit_size) ? bit_size : 32;
}

unsigned
nc_gen_width(struct nc_gen *g)
{
   static const unsigned widths[] = {1, 1, 2, 2, 3, 4, 4, 8, 16};
   const unsigned width = nc_one_in(g->stream, 4) ? nc_pick(g->stream, widths) : g->usual_width;
   return MIN2(width, g->max_width);
}

uint64_t
nc_edge_integer(uint64_t random, unsigned bit_size)
{
   static const uint64_t masks[] = {0xff,       0xffff,     0xff00,     0xffff0000, 0x00ff00ff,
                                    0x0f0f0f0f, 0x55555555, 0xffffffff, 0xffffff,   0x1f};
   const uint64_t detail = random >> 4;
   const uint64_t power = BITFIELD64_BIT(detail % bit_size);
   switch (random % 16) {
   case 0:
   case 1:
   case 2:
      return detail % 9;
   case 3:
      return -(detail % 4) - 1;
   case 4:
   case 5:
      return power;
   case 6:
      return power - 1;
   case 7:
      return -power;
   case 8:
      return power + 1;
   case 9: /* around the ends of the signed range, of this size or a smaller one */
      return BITFIELD64_BIT(MAX2(bit_size >> (detail / 4 % 3), 8) - 1) + detail % 3 - 1;
   case 10: /* around a shift count that wraps */
      return (8u << (detail / 4 % 5)) + detail % 3 - 1;
   case 11:
      return masks[detail % ARRAY_SIZE(masks)];
   case 12:
      return detail % 256;
   default:
      return nc_splitmix64(&random);
   }
}

double
nc_edge_float(uint64_t random)
{
   static const double edges[] = {1,   0,    2,     0.5,  3,   0.25,  1.5,   2.5,  0.75, 255,
                                  256, 1024, 65504, 1e-3, 0.1, 127.5, 32768, M_PI, 0,    1};
   const double magnitude =
      random % 4 == 3 ? (double)(random / 8 % 64) / 4 : edges[random / 8 % ARRAY_SIZE(edges)];
   return random & 4 ? -magnitude : magnitude;
}

nir_def *
nc_gen_constant(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   nir_const_value lanes[NIR_MAX_VEC_COMPONENTS];
   const bool splat = width == 1 || !nc_one_in(g->stream, 2);
   /* A pass may look at one lane, and take the others for the same. */
   const unsigned odd_lane = width > 1 ? nc_choose(g->stream, 3 * width) : width;
   const uint64_t common = nc_choose_bytes(g->stream, 2);
   uint64_t state = common;
   for (unsigned i = 0; i < width; i++) {
      const uint64_t random = splat && i != odd_lane ? common : nc_splitmix64(&state);
      if (kind == nir_type_float)
         lanes[i] = nir_const_value_for_float(nc_edge_float(random), bit_size);
      else
         lanes[i] = nir_const_value_for_raw_uint(
            nc_edge_integer(random, bit_size) & BITFIELD64_MASK(bit_size), bit_size);
   }
   return nir_build_imm(&g->b, width, bit_size, lanes);
}

static nir_def *
load_input(struct nc_gen *g, nir_def *start, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   /* An invocation's view of the input is moved by up to 64 bytes. */
   const unsigned bytes = bit_size / 8;
   const unsigned area = kind == nir_type_float ? util_logbase2(bytes) : 0;
   const unsigned lane = nc_choose(g->stream, MIN2((NC_GEN_AREA_BYTES - 64) / bytes - width, 32));
   struct nc_place place =
      nc_gen_global(g, start, area * NC_GEN_AREA_BYTES + lane * bytes, bytes, width, bit_size);
   place.access = g->input_access;
   return nc_gen_load(g, &place, width, bit_size);
}

nir_def *
nc_gen_input(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   if (g->stage)
      return nc_gen_stage_input(g, kind, bit_size, width);
   return load_input(g, g->input, kind, bit_size, width);
}

static nir_def *
compare(struct nc_gen *g, nir_def *left, nir_def *right)
{
   static const nir_op comparisons[] = {nir_op_ult, nir_op_ilt, nir_op_ige,
                                        nir_op_uge, nir_op_ine, nir_op_ieq};
   return nir_build_alu2(&g->b, nc_pick(g->stream, comparisons), left, right);
}

nir_def *
nc_gen_uniform(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   nir_builder *b = &g->b;
   if (kind == nir_type_bool) {
      nir_def *left = nc_gen_uniform(g, nir_type_int, 32, width);
      if (nc_one_in(g->stream, 2))
         return nir_test_mask(b, left, BITFIELD_BIT(nc_choose(g->stream, 4)));
      return compare(g, left, nc_gen_constant(g, nir_type_int, 32, width));
   }
   if (g->stage)
      return nc_gen_stage_uniform(g, kind, bit_size, width);
   if (kind == nir_type_float || g->portable || bit_size * width > 256 || nc_one_in(g->stream, 2))
      return load_input(g, g->uniform_input, kind, bit_size, width);

   const unsigned offset = nc_choose(g->stream, 4) * 8;
   struct nc_place place = {.mode = nir_var_mem_push_const,
                            .offset = nir_imm_int(b, offset),
                            .align_mul = 64,
                            .align_offset = offset,
                            .range = NC_GEN_CONSTANT_BYTES};
   if (nc_one_in(g->stream, 3)) {
      place.base = nc_gen_push_constants(g);
   } else {
      place.mode = nir_var_mem_ubo;
      place.block = nc_gen_block_index(g, nir_var_mem_ubo, 0);
   }
   return nc_gen_load(g, &place, width, bit_size);
}

static nir_def *
fit_width(struct nc_gen *g, nir_def *def, unsigned width)
{
   if (def->num_components == width && (width == 1 || !nc_one_in(g->stream, 4)))
      return def;

   unsigned swizzle[NIR_MAX_VEC_COMPONENTS];
   const unsigned first = nc_one_in(g->stream, 2) ? nc_choose(g->stream, def->num_components) : 0;
   const unsigned step = nc_one_in(g->stream, 3) ? nc_choose(g->stream, def->num_components) : 1;
   for (unsigned i = 0; i < width; i++)
      swizzle[i] = (first + i * step) % def->num_components;
   return nir_swizzle(&g->b, def, swizzle, width);
}

/* Looks back from a recent value, first for one of the right size. */
static const struct nc_operand *
find_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, bool exact)
{
   const unsigned skip =
      nc_one_in(g->stream, 2) ? nc_choose(g->stream, MIN2(g->num_values, 12)) : 0;
   const struct nc_operand *other_size = NULL;
   for (unsigned i = 0; i < g->num_values; i++) {
      const struct nc_operand *value = &g->values[g->num_values - 1 - (i + skip) % g->num_values];
      if (value->kind != kind || (exact && value->rounded))
         continue;
      if (value->def->bit_size == bit_size)
         return value;
      other_size = other_size ? other_size : value;
   }
   return nc_one_in(g->stream, 2) ? other_size : NULL;
}

static struct nc_operand any_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size,
                                   unsigned width, bool exact);

static nir_def *
new_condition(struct nc_gen *g, unsigned width)
{
   const unsigned bit_size = nc_gen_bit_size(g, nir_type_int);
   nir_def *left = nc_gen_exact(g, bit_size, width);
   if (nc_one_in(g->stream, 3))
      return nir_test_mask(&g->b, left, BITFIELD_BIT(nc_choose(g->stream, 4)));
   return compare(g, left, any_value(g, nir_type_int, bit_size, width, true).def);
}

static struct nc_operand
variable_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width, bool exact)
{
   const bool fresh = g->input && nc_one_in(g->stream, 4);
   const struct nc_operand *found = fresh ? NULL : find_value(g, kind, bit_size, exact);
   if (found) {
      struct nc_operand value = *found;
      value.def = fit_width(g, value.def, width);
      if (value.def->bit_size != bit_size) {
         const bool is_unsigned = kind == nir_type_int && !nc_one_in(g->stream, 2);
         value.def =
            nir_convert_to_bit_size(&g->b, value.def, is_unsigned ? nir_type_uint : kind, bit_size);
         value.rounded |= kind == nir_type_float;
      }
      return value;
   }

   if (kind == nir_type_bool)
      return (struct nc_operand){new_condition(g, width), kind, false};
   if (!g->input)
      return (struct nc_operand){nc_gen_constant(g, kind, bit_size, width), kind, false};
   const struct nc_operand loaded = {
      (nc_one_in(g->stream, 5) ? nc_gen_uniform : nc_gen_input)(g, kind, bit_size, width), kind,
      false};
   nc_gen_keep(g, loaded);
   return loaded;
}

static struct nc_operand
any_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width, bool exact)
{
   if (nc_one_in(g->stream, kind == nir_type_bool ? 16 : 3))
      return (struct nc_operand){nc_gen_constant(g, kind, bit_size, width), kind, false};
   return variable_value(g, kind, bit_size, width, exact);
}

struct nc_operand
nc_gen_value(struct nc_gen *g, nir_alu_type kind, unsigned bit_size, unsigned width)
{
   return any_value(g, kind, bit_size, width, false);
}

nir_def *
nc_gen_exact(struct nc_gen *g, unsigned bit_size, unsigned width)
{
   return variable_value(g, bit_size == 1 ? nir_type_bool : nir_type_int, bit_size, width, true)
      .def;
}

nir_def *
nc_gen_index(struct nc_gen *g, unsigned count, unsigned bit_size)
{
   if (g->loop && g->loop->bound && g->loop->bound <= count && !nc_one_in(g->stream, 4))
      return nir_u2uN(&g->b, g->loop->counter, bit_size);

   nir_def *index = nc_gen_exact(g, 32, 1);
   switch (nc_choose(g->stream, 4)) {
   case 1:
      index = nir_umin(&g->b, index, nir_imm_int(&g->b, count - 1));
      break;
   case 2:
      index = nir_umod(&g->b, index, nir_imm_int(&g->b, count));
      break;
   default:
      index = nir_iand(&g->b, index, nir_imm_int(&g->b, BITFIELD_MASK(util_logbase2(count))));
      break;
   }
   return nir_u2uN(&g->b, index, bit_size);
}

void
nc_gen_keep(struct nc_gen *g, struct nc_operand value)
{
   if (g->num_values < NC_GEN_MAX_VALUES)
      g->values[g->num_values++] = value;
}

void
nc_gen_keep_exact(struct nc_gen *g, nir_def *def)
{
   nc_gen_keep(g,
               (struct nc_operand){def, def->bit_size == 1 ? nir_type_bool : nir_type_int, false});
}

void
nc_gen_store_result(struct nc_gen *g, nir_def *def)
{
   if (g->stage) {
      nc_gen_stage_result(g, def);
      return;
   }
   if (def->bit_size == 1)
      def = nir_b2i32(&g->b, def);

   const unsigned lane_bytes = def->bit_size / 8, bytes = lane_bytes * def->num_components;
   unsigned offset = align(g->output_used, lane_bytes);
   if (offset + bytes > NC_GEN_OUTPUT_BYTES)
      offset = 0;
   g->output_used = offset + bytes;

   unsigned mask = nir_component_mask(def->num_components);
   if (def->num_components > 1 && !g->portable && nc_one_in(g->stream, 4))
      mask = (nc_choose(g->stream, mask) + 1) >> nc_choose(g->stream, def->num_components);
   const struct nc_place place =
      nc_gen_global(g, g->output, offset, nc_one_in(g->stream, 2) ? 16 : lane_bytes,
                    def->num_components, def->bit_size);
   nc_gen_store(g, &place, def, MAX2(mask, 1));
}

void
nc_gen_end_scope(struct nc_gen *g, unsigned count)
{
   for (unsigned i = count; i < g->num_values; i++) {
      if (nir_def_is_unused(g->values[i].def))
         nc_gen_store_result(g, g->values[i].def);
   }
   g->num_values = count;
}
