/* SPDX-License-Identifier: MIT */

/* Reading a constant that stands in place of a value:
 *
 *    %1 = iadd %0, 1
 *    %3 = fmul %2, (0.5, 2.0)
 *    @store_global (255@8, 0x1000)
 *
 * A number is repeated for each component. "@BITS" gives the size, as in nir_opt_algebraic.py.
 */
#include "ir/text/read/reader.h"

#include <ctype.h>

static bool
at_boolean(struct nc_reader *r)
{
   return nc_looking_at(r, "true") || nc_looking_at(r, "false");
}

static bool
at_literal(struct nc_reader *r)
{
   const char next = nc_peek(r);
   return isdigit((unsigned char)next) || (next && strchr("+-.~", next)) || at_boolean(r) ||
          nc_looking_at(r, "inf") || nc_looking_at(r, "nan");
}

bool
nc_skip_constant(struct nc_reader *r, struct nc_size *size)
{
   const char *const start = r->at;
   const bool is_vector = nc_accept(r, "(");
   if (!at_literal(r)) {
      r->at = start;
      return false;
   }

   *size = (struct nc_size){.bit_size = at_boolean(r)};
   do {
      nc_scan(r, "+-.~");
      size->num_components += is_vector;
   } while (is_vector && nc_accept(r, ","));
   if (is_vector)
      nc_expect(r, ")");
   if (is_vector && (size->num_components > NIR_MAX_VEC_COMPONENTS ||
                     !nir_num_components_valid(size->num_components)))
      nc_fail_at(r, start, "a value has 1 to 5, 8 or 16 components, not %u", size->num_components);
   if (nc_accept(r, "@"))
      size->bit_size = nc_read_size(r).bit_size;
   return true;
}

static nir_const_value
read_component(struct nc_reader *r, unsigned bit_size, bool is_float)
{
   if (nc_accept(r, "~"))
      return nir_const_value_for_raw_uint(~nc_read_integer(r, bit_size), bit_size);
   return nc_read_literal(r, bit_size, is_float);
}

/* NULL if there is none. The instruction is not inserted. */
static nir_load_const_instr *
read_constant(struct nc_reader *r, struct nc_wanted wanted)
{
   const char *const start = r->at;
   struct nc_size size;
   if (!nc_skip_constant(r, &size))
      return NULL;

   const char *const end = r->at;
   if (!size.bit_size)
      size.bit_size = wanted.size.bit_size ? wanted.size.bit_size : 32;
   const unsigned written = MAX2(size.num_components, 1);
   const unsigned count = size.num_components ? written : MAX2(wanted.size.num_components, 1);
   nir_load_const_instr *constant = nir_load_const_instr_create(r->shader, count, size.bit_size);

   r->at = start;
   for (unsigned i = 0; i < count; i++) {
      if (size.num_components)
         nc_expect(r, i ? "," : "(");
      constant->value[i] =
         i < written ? read_component(r, size.bit_size, wanted.is_float) : constant->value[0];
   }
   r->at = end;
   return constant;
}

static bool
is_in_reach(struct nc_reader *r, const nir_block *block)
{
   const nir_block *current = nc_current_block(r);
   return block == current || block == nir_start_block(r->scope->impl);
}

nir_def *
nc_scalar_constant(struct nc_reader *r, uint64_t value, unsigned bit_size, const char *where)
{
   nir_load_const_instr *constant = _mesa_hash_table_u64_search(r->scope->consts, value);
   if (!constant || constant->def.bit_size != bit_size || !is_in_reach(r, constant->instr.block)) {
      constant = nir_load_const_instr_create(r->shader, 1, bit_size);
      constant->value[0] = nir_const_value_for_raw_uint(value, bit_size);
      nc_insert(r, &constant->instr, where);
   }
   return &constant->def;
}

nir_def *
nc_read_operand(struct nc_reader *r, struct nc_wanted wanted)
{
   nc_peek(r);
   const char *const where = r->at;
   nir_load_const_instr *constant = read_constant(r, wanted);
   if (!constant)
      return nc_read_src(r);
   if (constant->def.num_components > 1) {
      nc_insert(r, &constant->instr, where);
      return &constant->def;
   }

   const unsigned bit_size = constant->def.bit_size;
   const uint64_t value = nir_const_value_as_uint(constant->value[0], bit_size);
   nir_instr_free(&constant->instr);
   return nc_scalar_constant(r, value, bit_size, where);
}

nir_def *
nc_read_phi_operand(struct nc_reader *r, const nir_def *phi)
{
   nc_peek(r);
   const char *const where = r->at;
   nir_load_const_instr *constant =
      read_constant(r, (struct nc_wanted){.size = {phi->bit_size, phi->num_components}});
   if (!constant)
      return nc_read_src(r);
   nc_count_object(r);
   nir_instr_insert(nir_before_impl(r->scope->impl), &constant->instr);
   constant->instr.index = where - r->text;
   return &constant->def;
}
