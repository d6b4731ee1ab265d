/* SPDX-License-Identifier: MIT */

/* For a wrong result that does not come of constants alone. Once the pass has run, a test gives the
 * shader's loads the values that they had in the run that showed the fault.
 */
#include "ir/shader.h"
#include "reducer/export/parts.h"
#include "reducer/nir/observed.h"

#include <inttypes.h>

/* The intrinsics with a result, in order. */
static struct util_dynarray
list_loads(void *mem_ctx, const nir_shader *shader)
{
   struct util_dynarray loads = nc_array(mem_ctx);
   nc_foreach_instr(instr, shader) {
      if (instr->type == nir_instr_type_intrinsic && nir_instr_def(instr))
         nc_append(&loads, nir_intrinsic_instr *, nir_instr_as_intrinsic(instr));
   }
   return loads;
}

/* As far as can be told without a run. */
static bool
are_alike(const nir_intrinsic_instr *a, const nir_intrinsic_instr *b)
{
   if (a->intrinsic != b->intrinsic || a->def.num_components != b->def.num_components ||
       a->def.bit_size != b->def.bit_size ||
       memcmp(a->const_index, b->const_index, sizeof(a->const_index)) != 0)
      return false;
   for (unsigned i = 0; i < nir_intrinsic_infos[a->intrinsic].num_srcs; i++) {
      const bool is_const = nir_src_is_const(a->src[i]);
      if (is_const != nir_src_is_const(b->src[i]) ||
          (is_const && nir_src_comp_as_uint(a->src[i], 0) != nir_src_comp_as_uint(b->src[i], 0)))
         return false;
   }
   return true;
}

/* Whether a load's place in the list says which it is, on both sides of the pass. */
static bool
keep_their_places(const struct util_dynarray *before, const struct util_dynarray *after)
{
   nir_intrinsic_instr **old = before->data, **new = after->data;
   if (before->size != after->size)
      return false;
   for (unsigned i = 0; i < util_dynarray_num_elements(before, nir_intrinsic_instr *); i++) {
      for (unsigned j = 0; j <= i; j++) {
         if (are_alike(old[j], new[i]) != (i == j))
            return false;
      }
   }
   return true;
}

/* Whether it reads what the shader is given, and nothing that the shader has written. */
static bool
reads_input(const nir_shader *shader, const nir_intrinsic_instr *load)
{
   if (!nc_starts_with(nir_intrinsic_infos[load->intrinsic].name, "load_"))
      return false;
   nc_foreach_instr(instr, shader) {
      if (instr == &load->instr)
         break;
      if (instr->type == nir_instr_type_intrinsic &&
          !(nir_intrinsic_infos[nir_instr_as_intrinsic(instr)->intrinsic].flags &
            NIR_INTRINSIC_CAN_ELIMINATE))
         return false;
   }
   return true;
}

static const char *
constant_source(void *mem_ctx, const nir_def *def, const nir_const_value *values)
{
   char *lanes = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < def->num_components; i++) {
      ralloc_asprintf_append(&lanes, "%snir_imm_intN_t(b, 0x%" PRIx64 ", %u)", i ? ", " : "",
                             nir_const_value_as_uint(values[i], def->bit_size), def->bit_size);
   }
   return def->num_components == 1
             ? lanes
             : ralloc_asprintf(mem_ctx, "nir_vec%u(b, %s)", def->num_components, lanes);
}

static void
give_value(nir_shader *shader, nir_def *def, const nir_const_value *values)
{
   nir_builder b = nir_builder_at(nir_before_impl(nc_entry_impl(shader)));
   nir_def_rewrite_uses(def, nir_build_imm(&b, def->num_components, def->bit_size, values));
}

const char *
nc_give_loads_their_values(void *mem_ctx, const struct nc_export *export, nir_shader *before,
                           nir_shader *after)
{
   const struct nc_reproducer *reproducer = export->reproducer;
   const struct util_dynarray ran = list_loads(mem_ctx, export->before),
                              old = list_loads(mem_ctx, before), new = list_loads(mem_ctx, after);
   if (!reproducer->launch || !reproducer->interface || !keep_their_places(&old, &new))
      return NULL;

   struct nc_stage subject[NC_MAX_STAGES];
   nc_select_stages(subject, export->stages, BITFIELD_BIT(before->info.stage));
   struct hash_table *sightings =
      nc_observe(mem_ctx, export->before, nc_linked_interface(mem_ctx, export->stages, subject),
                 reproducer->launch);

   char *code = ralloc_strdup(mem_ctx, "");
   for (unsigned i = 0; i < util_dynarray_num_elements(&ran, nir_intrinsic_instr *); i++) {
      nir_intrinsic_instr *load = *util_dynarray_element(&ran, nir_intrinsic_instr *, i);
      const nir_const_value *values = nc_observed_value(sightings, &load->def);
      if (!values || load->def.bit_size == 1 || !reads_input(export->before, load))
         continue;
      give_value(before, &(*util_dynarray_element(&old, nir_intrinsic_instr *, i))->def, values);
      give_value(after, &(*util_dynarray_element(&new, nir_intrinsic_instr *, i))->def, values);
      ralloc_asprintf_append(&code, "nir_def_rewrite_uses(loads.at(%u), %s);\n", i,
                             constant_source(mem_ctx, &load->def, values));
   }
   if (!*code)
      return NULL;
   return ralloc_asprintf(
      mem_ctx,
      "/* The inputs that show the fault. */\nstd::vector<nir_def *> loads;\n%s"
      "b->cursor = nir_before_impl(b->impl);\n%s\n",
      nc_for_each_instr(mem_ctx,
                        "if (instr->type == nir_instr_type_intrinsic && nir_instr_def(instr))\n"
                        "   loads.push_back(nir_instr_def(instr));\n"),
      code);
}
