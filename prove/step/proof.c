/* SPDX-License-Identifier: MIT */

/* A step is proved if all that its earlier side observes is refined by what the later does in the
 * same place, and the later side loads nothing that the earlier would not have.
 */

#include "prove/step/step.h"

#include "ir/shader.h"
#include "prove/step/effects.h"

#include "nir_xfb_info.h"

#define MAX_INSTRUCTIONS 20000

static bool
same_bytes(const void *a, size_t a_size, const void *b, size_t b_size)
{
   return a_size == b_size && (!a_size || !memcmp(a, b, a_size));
}

static bool
same_interface(const struct nc_interface *a, const struct nc_interface *b)
{
   struct nc_interface rest[2];
   memcpy(&rest[0], a, sizeof(*a));
   memcpy(&rest[1], b, sizeof(*b));
   for (unsigned i = 0; i < 2; i++) {
      memset(&rest[i].args, 0, sizeof(rest[i].args));
      memset(&rest[i].rows, 0, sizeof(rest[i].rows));
      memset(&rest[i].amd, 0, sizeof(rest[i].amd));
   }
   return same_bytes(&rest[0], sizeof(*a), &rest[1], sizeof(*b)) &&
          same_bytes(a->args.data, a->args.size, b->args.data, b->args.size) &&
          same_bytes(a->rows.data, a->rows.size, b->rows.data, b->rows.size) &&
          same_bytes(a->amd.data, a->amd.size, b->amd.data, b->amd.size);
}

static size_t
xfb_size(const nir_shader *shader)
{
   return shader->xfb_info ? nir_xfb_info_size(shader->xfb_info->output_count) : 0;
}

/* Whether equal instructions mean the same in both. */
static bool
same_context(const nir_shader *a, const nir_shader *b)
{
   shader_info info[2];
   memcpy(&info[0], &a->info, sizeof(shader_info));
   memcpy(&info[1], &b->info, sizeof(shader_info));
   info[0].name = info[1].name = info[0].label = info[1].label = NULL;
   return same_bytes(&info[0], sizeof(shader_info), &info[1], sizeof(shader_info)) &&
          a->scratch_size == b->scratch_size && a->printf_info_count == b->printf_info_count &&
          same_bytes(a->xfb_info, xfb_size(a), b->xfb_info, xfb_size(b)) &&
          same_bytes(a->constant_data, a->constant_data_size, b->constant_data,
                     b->constant_data_size);
}

/* Returns false if the two cannot agree. */
static bool
add_pair(struct util_dynarray *pairs, struct nc_expr *earlier, struct nc_expr *later)
{
   if (earlier == later)
      return true;
   nc_append(pairs, struct nc_expr_pair, ((struct nc_expr_pair){earlier, later}));
   return earlier->bit_size == later->bit_size &&
          (earlier->kind != NC_EXPR_CONSTANT || later->kind != NC_EXPR_CONSTANT);
}

static bool
pair_observations(const struct nc_effects *earlier, const struct nc_effects *later,
                  struct util_dynarray *pairs)
{
   struct nc_expr *const *a = earlier->observed.data, *const *b = later->observed.data;
   bool may_agree = earlier->observed.size == later->observed.size;
   for (unsigned i = 0; may_agree && i < earlier->observed.size / sizeof(struct nc_expr *); i++)
      may_agree = add_pair(pairs, a[i], b[i]);
   return may_agree;
}

/* The condition that the earlier side makes the same load. */
static struct nc_expr *
loaded_earlier(struct nc_expressions *all, const struct nc_effects *earlier,
               const struct nc_expr *value)
{
   struct nc_expr *any = nc_expr_constant(all, 0, 1);
   util_dynarray_foreach(&earlier->loads, struct nc_guarded_load, load) {
      struct nc_expr *same = load->guard;
      bool alike =
         load->value->name == value->name && load->value->num_operands == value->num_operands;
      for (unsigned i = 0; alike && i < value->num_operands; i++) {
         struct nc_expr *a = load->value->operands[i], *b = value->operands[i];
         alike = a->bit_size == b->bit_size;
         if (alike && a != b)
            same = nc_expr_and(all, same, nc_expr_op(all, nir_op_ieq, a, b));
      }
      if (alike)
         any = nc_expr_or(all, any, same);
   }
   return any;
}

static bool
pair_loads(struct nc_expressions *all, const struct nc_effects *earlier,
           const struct nc_effects *later, struct util_dynarray *pairs)
{
   struct hash_table_u64 *known = _mesa_hash_table_u64_create(all);
   util_dynarray_foreach(&earlier->loads, struct nc_guarded_load, load)
      _mesa_hash_table_u64_insert(known, nc_name_join(load->guard->hash, load->value->hash), load);

   util_dynarray_foreach(&later->loads, struct nc_guarded_load, load) {
      if (_mesa_hash_table_u64_search(known, nc_name_join(load->guard->hash, load->value->hash)))
         continue;
      struct nc_expr *const always = nc_expr_constant(all, 1, 1);
      struct nc_expr *const allowed = loaded_earlier(all, earlier, load->value);
      if (!add_pair(pairs, always, nc_expr_select(all, load->guard, allowed, always)))
         return false;
   }
   return true;
}

static bool
never_differ(struct nc_expressions *all, const struct util_dynarray *pairs)
{
   if (!pairs->size)
      return true;

   struct nc_solver *solver = nc_expressions_solver(all);
   nc_term any = nc_term_bool(solver, false);
   util_dynarray_foreach(pairs, struct nc_expr_pair, pair)
      any = nc_term_or(solver, any, nc_expr_differs(all, *pair));
   return nc_solver_check(solver, any) == NC_UNSATISFIABLE;
}

bool
nc_prove_step(const nir_shader *earlier, const struct nc_interface *earlier_interface,
              const nir_shader *later, const struct nc_interface *later_interface,
              const struct nc_solver_effort *effort)
{
   if (!same_interface(earlier_interface, later_interface) || !same_context(earlier, later) ||
       MAX2(nc_count_instrs(earlier), nc_count_instrs(later)) > MAX_INSTRUCTIONS)
      return false;

   struct nc_expressions *all = nc_expressions_create(
      NULL, (struct nc_solver_limits){effort->resources, NC_STEP_SOLVER_MEGABYTES});
   struct nc_effects before, after;
   bool proved = nc_find_effects(all, earlier, &before);
   all->side = NC_BUILT_LATER;

   struct util_dynarray pairs = nc_array(all);
   proved = proved && nc_find_effects(all, later, &after) &&
            pair_observations(&before, &after, &pairs) &&
            pair_loads(all, &before, &after, &pairs) && never_differ(all, &pairs);
   ralloc_free(all);
   return proved;
}
