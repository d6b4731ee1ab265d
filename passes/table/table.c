/* SPDX-License-Identifier: MIT */

/* Looking rows up. The rows that are not Mesa's common passes are here too. */

#include "passes/table/rows.h"

#include "ir/shader.h"
#include "passes/frontend/opencl.h"
#include "passes/targets/r600_shim.h"

#define MAX_PASSES 1024

#if NC_HAVE_R600
static bool
r600_64_to_vec2(nir_shader *shader, const uint32_t *args)
{
   return nc_r600_nir_64_to_vec2(shader, args[0]);
}

static const struct nc_param support_fp64 = {"support_fp64", NC_PARAM_BOOL, .initial = true};

/* These are written for the shaders that r600's pipeline brings them. */
#define R600_PASS(pass)                                                                            \
   .name = #pass, .phase = NC_PHASE_NONE, .preconditions = &nc_structured_control_flow,            \
   .num_preconditions = 1
#endif

/* Each stage needs what the one before it needs, and what that one leaves. */
static const struct nc_precondition stage_inputs[] = {
   {.property = NC_PROPERTY_NOT_KERNEL},     {.property = NC_PROPERTY_LOWERED_IO},
   {.property = NC_PROPERTY_UNSTRUCTURED},   {.property = NC_PROPERTY_FUNCTIONS},
   {.property = NC_PROPERTY_CALLS},          {.property = NC_PROPERTY_SYSTEM_VARIABLES},
   {.property = NC_PROPERTY_IMPLICIT_TYPES}, {.property = NC_PROPERTY_UNPLACED_VARIABLES},
   {.property = NC_PROPERTY_COPIES},         {.property = NC_PROPERTY_MEMCPY},
};

#define OPENCL_STAGE(part, num_inputs)                                                             \
   .name = "opencl_" #part, .stage = nc_opencl_##part, .phase = NC_PHASE_NONE,                     \
   .preconditions = stage_inputs, .num_preconditions = (num_inputs)

static const struct nc_pass own_passes[] = {
   {OPENCL_STAGE(inline, 2)},
   {OPENCL_STAGE(bind, 5)},
   {OPENCL_STAGE(lay_out, 6)},
   {OPENCL_STAGE(lower_io, ARRAY_SIZE(stage_inputs))},
#if NC_HAVE_R600
   {R600_PASS(r600_nir_split_64bit_io), .plain = nc_r600_nir_split_64bit_io},
   {R600_PASS(r600_split_64bit_uniforms_and_ubo), .plain = nc_r600_split_64bit_uniforms_and_ubo},
   {R600_PASS(r600_merge_vec2_stores), .plain = nc_r600_merge_vec2_stores},
   {R600_PASS(r600_split_64bit_alu_and_phi), .plain = nc_r600_split_64bit_alu_and_phi},
   {R600_PASS(r600_nir_64_to_vec2), .adapter = r600_64_to_vec2, .params = &support_fp64,
    .num_params = 1},
#endif
};

static const struct nc_pass *rows[MAX_PASSES];
static unsigned num_rows;
static struct hash_table *rows_by_name;

static void
insert_row(const struct nc_pass *pass)
{
   assert(num_rows < MAX_PASSES && pass->num_params <= NC_MAX_PARAMS);
   unsigned i = num_rows++;
   for (; i && strcmp(rows[i - 1]->name, pass->name) > 0; i--)
      rows[i] = rows[i - 1];
   rows[i] = pass;
   _mesa_hash_table_insert(rows_by_name, pass->name, (void *)pass);
}

static void
load_rows(void)
{
   if (num_rows)
      return;
   rows_by_name = _mesa_string_hash_table_create(NULL);
   for (unsigned i = 0; i < nc_num_generated_passes; i++)
      insert_row(&nc_generated_passes[i]);
   for (unsigned i = 0; i < ARRAY_SIZE(own_passes); i++)
      insert_row(&own_passes[i]);
}

void
nc_pass_register(const struct nc_pass *pass)
{
   load_rows();
   insert_row(pass);
}

const struct nc_pass *const *
nc_passes(unsigned *count)
{
   load_rows();
   *count = num_rows;
   return rows;
}

const struct nc_pass *
nc_pass_find(const char *name)
{
   load_rows();
   const struct hash_entry *entry = _mesa_hash_table_search(rows_by_name, name);
   return entry ? entry->data : NULL;
}

/* Levenshtein's distance. */
static unsigned
edit_distance(const char *a, const char *b)
{
   const size_t length = strlen(b);
   unsigned *row = ralloc_array(NULL, unsigned, length + 1);
   for (size_t j = 0; j <= length; j++)
      row[j] = j;
   for (; *a; a++) {
      unsigned diagonal = row[0]++;
      for (size_t j = 1; j <= length; j++) {
         const unsigned replace = diagonal + (*a != b[j - 1]);
         diagonal = row[j];
         row[j] = MIN3(replace, row[j] + 1, row[j - 1] + 1);
      }
   }
   const unsigned distance = row[length];
   ralloc_free(row);
   return distance;
}

const struct nc_pass *
nc_pass_nearest(const char *name)
{
   load_rows();
   const struct nc_pass *best = NULL;
   unsigned least = strlen(name) / 4 + 2;
   for (unsigned i = 0; i < num_rows; i++) {
      /* Leaving off a prefix, as in "opt_dce" or "dce", counts as one slip. */
      const char *tail = strstr(rows[i]->name, name);
      const bool is_tail = tail && tail > rows[i]->name && tail[-1] == '_' && !strcmp(tail, name);
      const unsigned distance = is_tail ? 1 : edit_distance(name, rows[i]->name);
      if (distance < least) {
         least = distance;
         best = rows[i];
      }
   }
   return best;
}

/* A fingerprint takes in the instructions' indices while those are valid, but to number them is no
 * progress.
 */
static uint64_t
fingerprint_without_indices(nir_shader *shader)
{
   struct util_dynarray numbered;
   util_dynarray_init(&numbered, NULL);
   nir_foreach_function_impl(impl, shader) {
      if (impl->valid_metadata & nir_metadata_instr_index)
         nc_append(&numbered, nir_function_impl *, impl);
      impl->valid_metadata &= ~nir_metadata_instr_index;
   }
   const uint64_t fingerprint = nc_shader_fingerprint(shader);
   util_dynarray_foreach(&numbered, nir_function_impl *, impl)
      (*impl)->valid_metadata |= nir_metadata_instr_index;
   util_dynarray_fini(&numbered);
   return fingerprint;
}

bool
nc_run_void_pass(nir_shader *shader, void (*pass)(nir_shader *))
{
   const uint64_t before = fingerprint_without_indices(shader);
   pass(shader);
   const bool progress = fingerprint_without_indices(shader) != before;
   nir_foreach_function_impl(impl, shader)
      nir_progress(progress, impl, nir_metadata_none);
   return progress;
}

void
nc_compiler_option_set(nir_shader_compiler_options *options, const struct nc_param *option,
                       uint32_t value)
{
   char *field = (char *)options + option->offset;
   if (option->type == NC_PARAM_BOOL)
      *(bool *)field = value;
   else
      memcpy(field, &value, sizeof(value));
}
