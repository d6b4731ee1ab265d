/* SPDX-License-Identifier: MIT */

/* Reading an intrinsic, as nir_intrinsic_infos describes it:
 *
 *    64x3 %2 = @load_ubo (%0 (0x0), %1 (0x20)) (align_mul=8, align_offset=0)
 */
#include "ir/text/defaults.h"
#include "ir/text/read/reader.h"

static nir_intrinsic_op
read_op(struct nc_reader *r)
{
   static struct hash_table *by_name;
   if (!by_name) {
      by_name = _mesa_string_hash_table_create(NULL);
      for (unsigned op = 0; op < nir_num_intrinsics; op++)
         _mesa_hash_table_insert(by_name, nir_intrinsic_infos[op].name,
                                 (void *)&nir_intrinsic_infos[op]);
   }

   const struct nc_token name = nc_scan(r, "");
   const nir_intrinsic_info *info = nc_look_up(by_name, name.text);
   if (!info)
      nc_fail_at(r, name.where, "Mesa %s has no intrinsic '%s'", NC_MESA_VERSION, name.text);
   return info - nir_intrinsic_infos;
}

/* What a constant is as source `i`, given the earlier ones and the size of the result. */
static struct nc_wanted
wanted_source(struct nc_reader *r, const nir_intrinsic_instr *intrin, unsigned i,
              struct nc_size result)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   struct nc_wanted wanted = {.size.num_components = MAX2(info->src_components[i], 0)};
   const nir_deref_instr *deref = i ? nir_src_as_deref(intrin->src[0]) : NULL;
   const int offset = nir_get_io_offset_src_number(intrin);
   const bool is_atomic = nir_intrinsic_has_atomic_op(intrin);

   if (deref && glsl_type_is_vector_or_scalar(deref->type) &&
       (is_atomic || intrin->intrinsic == nir_intrinsic_store_deref)) {
      wanted.size = (struct nc_size){glsl_get_bit_size(deref->type), deref->type->vector_elements};
      wanted.is_float = glsl_type_is_float_16_32_64(deref->type);
   } else if ((int)i == offset && strstr(info->name, "global") && info->src_components[i] == 1) {
      const shader_info *shader = &r->shader->info;
      wanted.size.bit_size =
         shader->stage == MESA_SHADER_KERNEL && shader->cs.ptr_size ? shader->cs.ptr_size : 64;
   } else if ((is_atomic && offset >= 0 && (int)i > offset) || (int)i == info->bit_size_src) {
      wanted.size = result;
   }
   return wanted;
}

static void
read_sources(struct nc_reader *r, nir_intrinsic_instr *intrin, struct nc_size result)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   if (!info->num_srcs) {
      nc_accept(r, "()");
      return;
   }

   for (unsigned i = 0; i <= info->num_srcs; i++) {
      if (!nc_accept(r, i == 0 ? "(" : i < info->num_srcs ? "," : ")"))
         nc_fail_expected(r, ralloc_asprintf(r, "%u source%s in parentheses for %s", info->num_srcs,
                                             info->num_srcs == 1 ? "" : "s", info->name));
      if (i < info->num_srcs)
         intrin->src[i] = nir_src_for_ssa(
            nc_peek(r) == '%' ? nc_read_src(r)
                              : nc_read_operand(r, wanted_source(r, intrin, i, result)));
   }
}

static struct nc_size
infer_size(const nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   const nir_deref_instr *deref =
      intrin->intrinsic == nir_intrinsic_load_deref ? nir_src_as_deref(intrin->src[0]) : NULL;
   if (deref && glsl_type_is_vector_or_scalar(deref->type))
      return (struct nc_size){glsl_get_bit_size(deref->type),
                              glsl_get_vector_elements(deref->type)};

   struct nc_size size = {32, MAX2(info->dest_components, 1)};
   if (util_is_power_of_two_nonzero(info->dest_bit_sizes))
      size.bit_size = info->dest_bit_sizes;
   else if (!info->dest_bit_sizes && info->bit_size_src >= 0)
      size.bit_size = intrin->src[info->bit_size_src].ssa->bit_size;
   return size;
}

/* The width of whichever result or source has no fixed one. */
static unsigned
variable_width(const nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   if (info->has_dest && !info->dest_components)
      return intrin->def.num_components;
   for (unsigned i = 0; i < info->num_srcs; i++) {
      if (!info->src_components[i])
         return intrin->src[i].ssa->num_components;
   }
   return 0;
}

static uint32_t
read_write_mask(struct nc_reader *r)
{
   if (nc_peek(r) < 'a')
      return *r->at == ',' || *r->at == ')' ? 0 : nc_read_integer(r, 32);

   uint8_t components[NIR_MAX_VEC_COMPONENTS];
   uint32_t mask = 0;
   for (unsigned i = nc_read_components(r, components); i-- > 0;)
      mask |= BITFIELD_BIT(components[i]);
   return mask;
}

/* The rest of Mesa's "((id & 31) | 0) ^ 5". */
static uint32_t
read_masked_swizzle(struct nc_reader *r)
{
   uint32_t mask = 0;
   for (unsigned i = 0; i < 3; i++) {
      nc_expect(r, (const char *[]){"&", "|", "^"}[i]);
      mask |= (nc_read_integer(r, 32) & 0x1f) << 5 * i;
      if (i < 2)
         nc_expect(r, ")");
   }
   return mask;
}

static uint32_t
read_index_value(struct nc_reader *r, unsigned flag)
{
   const struct nc_index *index = nc_index_info(flag);
   if (flag == NIR_INTRINSIC_WRITE_MASK)
      return read_write_mask(r);
   if (flag == NIR_INTRINSIC_SWIZZLE_MASK && nc_accept(r, "((id"))
      return read_masked_swizzle(r);
   if (index->enum_table)
      return nc_read_enum(r, index->enum_table);
   if (!index->is_cmat_type)
      return nc_read_integer(r, 32);

   if (!nc_looking_at(r, "coopmat<"))
      nc_fail_expected(r, "a cooperative matrix type");
   uint32_t value;
   memcpy(&value, &nc_read_type(r)->cmat_desc, sizeof(value));
   return value;
}

/* Mesa prints matrix types and floating-point flags without their index's name. */
static bool
accept_nameless_index(struct nc_reader *r, nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   for (unsigned i = 0; i < info->num_indices; i++) {
      const struct nc_index *index = nc_index_info(info->indices[i]);
      uint32_t *value = (uint32_t *)&intrin->const_index[nc_index_slot(intrin, info->indices[i])];
      if (index->enum_table == &nc_fp_math_names && nc_accept_fp_math(r, value))
         return true;
      if (index->is_cmat_type && !*value && nc_looking_at(r, "coopmat<")) {
         *value = read_index_value(r, info->indices[i]);
         return true;
      }
   }
   return false;
}

static void
read_index(struct nc_reader *r, nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   const struct nc_token name = nc_scan(r, "");
   if (!nc_accept(r, "=")) {
      r->at = name.where;
      nc_fail_expected(r, "an index such as base=0");
   }

   for (unsigned i = 0; i < info->num_indices; i++) {
      const unsigned flag = info->indices[i];
      const struct nc_index *index = nc_index_info(flag);
      if (!index->is_struct &&
          (!strcmp(name.text, index->spelling) || !strcmp(name.text, index->name))) {
         intrin->const_index[nc_index_slot(intrin, flag)] = read_index_value(r, flag);
         return;
      }
   }

   /* Another Mesa's print may show an index that this one lacks, which is harmless if unset. */
   if (r->form != NC_PRINTED || (!nc_accept(r, "0") && !nc_accept(r, "none")))
      nc_fail_at(r, name.where, "%s has no index '%s'", info->name, name.text);
}

static void
read_indices(struct nc_reader *r, nir_intrinsic_instr *intrin)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   for (unsigned i = 0; i < info->num_indices; i++)
      intrin->const_index[nc_index_slot(intrin, info->indices[i])] =
         nc_default_index(intrin, info->indices[i]);
   if (nir_intrinsic_has_io_semantics(intrin))
      nir_intrinsic_set_io_semantics(intrin, (nir_io_semantics){.num_slots = 1});

   if (!nc_accept(r, "("))
      return;
   do {
      if (!nc_accept_io_index(r, intrin) && !accept_nameless_index(r, intrin))
         read_index(r, intrin);
   } while (nc_accept(r, ","));
   nc_expect(r, ")");
}

/* How many of the first sources nir_validate takes for derefs without asking. */
static unsigned
num_deref_sources(const nir_intrinsic_instr *intrin)
{
   switch (intrin->intrinsic) {
   case nir_intrinsic_copy_deref:
      return 2;
   case nir_intrinsic_load_deref:
   case nir_intrinsic_store_deref:
   case nir_intrinsic_interp_deref_at_centroid:
   case nir_intrinsic_interp_deref_at_offset:
   case nir_intrinsic_interp_deref_at_sample:
   case nir_intrinsic_interp_deref_at_vertex:
      return 1;
   default:
      return nir_intrinsic_has_atomic_op(intrin) && nir_intrinsic_has_format(intrin) &&
             nir_intrinsic_format(intrin) == PIPE_FORMAT_NONE &&
             nir_intrinsic_infos[intrin->intrinsic].src_components[0] == -1;
   }
}

/* What would crash nir_validate. */
static void
check_assumptions(struct nc_reader *r, const nir_intrinsic_instr *intrin, const char *where)
{
   const char *name = nir_intrinsic_infos[intrin->intrinsic].name;
   for (unsigned i = 0; i < num_deref_sources(intrin); i++) {
      if (!nir_src_as_deref(intrin->src[i]))
         nc_fail_at(r, where, "source %u of %s must be a deref", i, name);
   }

   const unsigned num_params = r->scope->impl->function->num_params;
   if (intrin->intrinsic == nir_intrinsic_load_param &&
       nir_intrinsic_param_idx(intrin) >= num_params)
      nc_fail_at(r, where, "this function has %u parameters", num_params);
}

nir_instr *
nc_read_intrinsic(struct nc_reader *r, bool has_result, struct nc_size size)
{
   const char *const where = r->at - 1;
   nir_intrinsic_instr *intrin = nir_intrinsic_instr_create(r->shader, read_op(r));
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   if (has_result != info->has_dest)
      nc_fail_at(r, where, "%s %s", info->name,
                 has_result ? "has no result" : "needs a name for its result");

   read_sources(r, intrin, size);
   if (has_result) {
      if (!size.bit_size)
         size = infer_size(intrin);
      nir_def_init(&intrin->instr, &intrin->def, size.num_components, size.bit_size);
   }
   intrin->num_components = variable_width(intrin);
   read_indices(r, intrin);
   check_assumptions(r, intrin, where);
   return &intrin->instr;
}
