/* SPDX-License-Identifier: MIT */

/* What only GLSL's front end makes: loads from the default uniform block, and atomic counters. */

#include "interp/intrinsics/intrinsics.h"

#define COUNTER_SIZE 4

static bool
has_default_block(UNUSED const nir_intrinsic_instr *intr, const struct nc_program *program)
{
   return program->interface->quirks.uniform_unit;
}

static void
load_uniform(struct nc_invocation *inv)
{
   const unsigned unit = inv->machine->interface->quirks.uniform_unit;
   nc_load(inv,
           nc_address(NC_SPACE_INPUT, nc_src(inv, 0), unit, (int64_t)inv->current->base * unit));
}

/* The deref of a sampler is its handle already. */
static void
deref_texture_src(struct nc_invocation *inv)
{
   *nc_dest(inv) = *nc_src(inv, 0);
}

/* See r600_nir_lower_atomics(). Returns -1 if there is no such variable. */
static int64_t
offset_of_index(const nir_shader *shader, unsigned binding, unsigned index)
{
   nir_foreach_variable_with_modes(var, shader, nir_var_uniform) {
      if (glsl_contains_atomic(var->type) && var->data.binding == binding &&
          var->data.index == index)
         return var->data.offset;
   }
   return -1;
}

static struct nc_address
counter_address(struct nc_invocation *inv)
{
   const struct nc_interface *interface = inv->machine->interface;
   if (inv->current->pointers[0])
      return nc_address(NC_SPACE_GLOBAL, nc_src(inv, 0), 1, 0);

   /* Without GL's linker, the buffers are where nir_lower_atomics_to_ssbo puts them. */
   const unsigned binding = inv->current->base, base = nir_intrinsic_range_base(inv->current->intr);
   if (!interface->quirks.uniform_unit) {
      const struct nc_value slot =
         nc_defined(inv->machine->program->shader->info.num_ssbos + binding);
      return nc_block_address(NC_SPACE_SSBO, &slot, nc_src(inv, 0), 1, base);
   }

   const bool by_index = interface->quirks.counters_by_index;
   const struct nc_binding *row = nc_find_location(interface, NC_LOCATION_COUNTERS, binding);
   const int64_t start =
      by_index ? offset_of_index(inv->machine->program->shader, binding, base) : base;
   if (!row || start < 0) {
      nc_abandon_run(inv, "an atomic counter that the binding map does not place");
      return (struct nc_address){0};
   }
   return nc_address(NC_SPACE_GLOBAL, nc_src(inv, 0), by_index ? COUNTER_SIZE : 1,
                     nc_buffer_slot_base(interface, NC_BUFFER_FIRST_ARG + row->index) + start);
}

/* Gives the old value, and returns the new one. */
static struct nc_value
update(struct nc_invocation *inv, nir_atomic_op op, const struct nc_value *operand)
{
   /* What a helper gets is undefined. */
   if (inv->is_helper) {
      nc_give_undefined(inv, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
      return *nc_dest(inv);
   }

   const struct nc_address address = counter_address(inv);
   const struct nc_value old = nc_load_scalar(inv, address, 32);
   const struct nc_value result = nc_compute_atomic(
      inv, op, 32, old, operand, op == nir_atomic_op_cmpxchg ? nc_src(inv, 2) : operand);
   nc_store_scalar(inv, address, 32, result);
   *nc_dest(inv) = old;
   return result;
}

static void
counter_read(struct nc_invocation *inv)
{
   *nc_dest(inv) = nc_load_scalar(inv, counter_address(inv), 32);
}

static void
counter_inc(struct nc_invocation *inv)
{
   update(inv, nir_atomic_op_iadd, &(struct nc_value){.bits = 1});
}

static void
counter_post_dec(struct nc_invocation *inv)
{
   update(inv, nir_atomic_op_iadd, &(struct nc_value){.bits = UINT32_MAX});
}

static void
counter_pre_dec(struct nc_invocation *inv)
{
   *nc_dest(inv) = update(inv, nir_atomic_op_iadd, &(struct nc_value){.bits = UINT32_MAX});
}

#define WITH_OPERAND(name, op)                                                                     \
   static void counter_##name(struct nc_invocation *inv)                                           \
   {                                                                                               \
      update(inv, nir_atomic_op_##op, nc_src(inv, 1));                                             \
   }

WITH_OPERAND(add, iadd)
WITH_OPERAND(min, umin)
WITH_OPERAND(max, umax)
WITH_OPERAND(and, iand)
WITH_OPERAND(or, ior)
WITH_OPERAND(xor, ixor)
WITH_OPERAND(exchange, xchg)
WITH_OPERAND(comp_swap, cmpxchg)

/* clang-format off */
#define COUNTER(name)                                                                              \
   {nir_intrinsic_atomic_counter_##name, .run = counter_##name},                                   \
   {nir_intrinsic_atomic_counter_##name##_deref, .run = counter_##name}
/* clang-format on */

static const struct nc_intrinsic intrinsics[] = {
   {nir_intrinsic_load_uniform, .run = load_uniform, .applies = has_default_block},
   {.name = "deref_texture_src", .run = deref_texture_src},
   COUNTER(read),
   COUNTER(inc),
   COUNTER(pre_dec),
   COUNTER(post_dec),
   COUNTER(add),
   COUNTER(min),
   COUNTER(max),
   COUNTER(and),
   COUNTER(or),
   COUNTER(xor),
   COUNTER(exchange),
   COUNTER(comp_swap),
   {0},
};

const struct nc_dialect nc_gl_dialect = {.intrinsics = intrinsics};
