/* SPDX-License-Identifier: MIT */

/* A descriptor gets its flat slot as soon as it is known, so one interface holds for the shader
 * before, during and after the lowering of its resources.
 */

#include "ir/instr.h"
#include "ir/interface/descriptors.h"

#include "ir/shader.h"

/* Resources that may be written must be told apart, so an array gets more of those. */
#define MAX_PERIOD 37

static bool
uses_buffer_addresses(const nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_deref &&
                nir_deref_mode_may_be(nir_instr_as_deref(instr), nir_var_mem_global))
               return true;
         }
      }
   }
   return false;
}

static int
compare_descriptors(const nir_variable *x, const nir_variable *y)
{
   if (x->data.descriptor_set != y->data.descriptor_set)
      return x->data.descriptor_set < y->data.descriptor_set ? -1 : 1;
   if (x->data.binding != y->data.binding)
      return x->data.binding < y->data.binding ? -1 : 1;
   return nc_compare_descriptor_types(nc_variable_descriptor_type(x),
                                      nc_variable_descriptor_type(y));
}

/* Among views of the same descriptors, the one with the most elements comes first. */
static int
compare_variables(const void *a, const void *b)
{
   const nir_variable *x = *(nir_variable *const *)a, *y = *(nir_variable *const *)b;
   if (compare_descriptors(x, y))
      return compare_descriptors(x, y);
   if (nc_num_descriptors(x) != nc_num_descriptors(y))
      return nc_num_descriptors(x) > nc_num_descriptors(y) ? -1 : 1;
   return strcmp(glsl_get_type_name(x->type), glsl_get_type_name(y->type));
}

/* The descriptors of one type at one binding, of which the shader may have several views. */
struct array {
   const nir_variable *var;
   struct nc_arg arg;
   enum nc_location location;
   uint64_t length; /* the most that a view states, until one is chosen */
   bool repeats;
   bool combined; /* with samplers */
};

static struct util_dynarray
list_arrays(const nir_shader *const *shaders, bool addresses)
{
   struct util_dynarray vars, arrays;
   const bool graphics = nc_is_graphics(shaders[0]);
   util_dynarray_init(&vars, NULL);
   util_dynarray_init(&arrays, NULL);
   for (; *shaders; shaders++) {
      nir_foreach_variable_in_shader(var, *shaders) {
         if (nc_is_descriptor(var) &&
             !(var->data.mode & (nir_var_shader_temp | nir_var_shader_in | nir_var_shader_out)))
            nc_append(&vars, nir_variable *, var);
      }
   }
   if (vars.size)
      qsort(vars.data, vars.size / sizeof(nir_variable *), sizeof(nir_variable *),
            compare_variables);

   struct array *array = NULL;
   util_dynarray_foreach(&vars, nir_variable *, item) {
      const nir_variable *var = *item;
      if (!array || compare_descriptors(array->var, var)) {
         array = util_dynarray_grow(&arrays, struct array, 1);
         *array = (struct array){var, nc_arg_for_descriptor(var, addresses, graphics),
                                 nc_descriptor_location(var), .length = 0};
      }
      array->arg.size = MAX2(array->arg.size, nc_arg_for_variable(var).size);
      array->combined |= array->location == NC_LOCATION_TEXTURE && nc_descriptor_samples(var);
      array->repeats |= glsl_type_is_unsized_array(var->type);
      if (!glsl_type_is_unsized_array(var->type))
         array->length = MAX2(array->length, nc_num_descriptors(var));
   }
   util_dynarray_fini(&vars);
   return arrays;
}

/* The index by which `instr` chooses from the array, or NULL. */
static const nir_src *
index_into(const struct array *array, const nir_instr *instr)
{
   if (instr->type == nir_instr_type_deref) {
      const nir_deref_instr *deref = nir_instr_as_deref(instr);
      const nir_variable *var =
         deref->deref_type == nir_deref_type_array ? nir_deref_instr_get_variable(deref) : NULL;
      return var && nc_is_descriptor(var) && !compare_descriptors(var, array->var)
                ? &deref->arr.index
                : NULL;
   }

   const nir_intrinsic_instr *intrin = nc_as_intrinsic(instr);
   return intrin && intrin->intrinsic == nir_intrinsic_vulkan_resource_index &&
                nir_intrinsic_desc_set(intrin) == array->var->data.descriptor_set &&
                nir_intrinsic_binding(intrin) == array->var->data.binding
             ? &intrin->src[0]
             : NULL;
}

/* Whether no two constant indices would come to the same resource. */
static bool
keeps_constants_apart_in(const nir_shader *shader, const struct array *array, unsigned length,
                         uint64_t *taken)
{
   nir_foreach_function_impl(impl, shader) {
      nc_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            const nir_src *src = index_into(array, instr);
            if (!src || !nir_src_is_const(*src))
               continue;
            const uint64_t index = (uint32_t)nir_src_as_uint(*src);
            if (taken[index % length] && taken[index % length] != index + 1)
               return false;
            taken[index % length] = index + 1;
         }
      }
   }
   return true;
}

static bool
keeps_constants_apart(const nir_shader *const *shaders, const struct array *array, unsigned length)
{
   uint64_t taken[MAX_PERIOD] = {0};
   while (*shaders && keeps_constants_apart_in(*shaders, array, length, taken))
      shaders++;
   return !*shaders;
}

/* An odd length also keeps indices apart that are a power of two from each other. */
static unsigned
choose_length(const nir_shader *const *shaders, const struct array *array, unsigned room)
{
   if (array->location != NC_LOCATION_SSBO && array->location != NC_LOCATION_IMAGE)
      return MIN2(room, NC_UNSIZED_DESCRIPTORS);

   room = MIN2(room, MAX_PERIOD);
   const unsigned odd = room > NC_UNSIZED_DESCRIPTORS ? (room - 1) | 1 : room;
   if (keeps_constants_apart(shaders, array, odd))
      return odd;
   for (unsigned length = room; length > 1; length--) {
      if (keeps_constants_apart(shaders, array, length))
         return length;
   }
   return odd;
}

static bool
takes_slots(const struct array *array, enum nc_location location)
{
   return array->location == location || (location == NC_LOCATION_SAMPLER && array->combined);
}

/* An even share, for each array that repeats, of the slots that the others leave; or -1. */
static int
share_of_slots(const struct util_dynarray *arrays, enum nc_location location, unsigned slots)
{
   uint64_t used = location == NC_LOCATION_UBO, repeating = 0;
   util_dynarray_foreach(arrays, struct array, array) {
      if (takes_slots(array, location)) {
         used += array->repeats ? 0 : array->length;
         repeating += array->repeats;
      }
   }
   return used + repeating > slots ? -1 : (int)((slots - used) / MAX2(repeating, 1));
}

/* The longest arrays repeat too, until all fit. glslang gives a length to one that has none, if all
 * of its indices are constants.
 */
static void
make_room(struct util_dynarray *arrays, enum nc_location location, unsigned slots)
{
   while (share_of_slots(arrays, location, slots) < 0) {
      struct array *longest = NULL;
      util_dynarray_foreach(arrays, struct array, array) {
         if (takes_slots(array, location) && !array->repeats &&
             array->length > (longest ? longest->length : 1))
            longest = array;
      }
      if (!longest)
         return;
      longest->repeats = true;
   }
}

static void
choose_lengths(const nir_shader *const *shaders, struct util_dynarray *arrays,
               const unsigned *slots)
{
   for (enum nc_location location = 0; slots && location < NC_NUM_SLOT_KINDS; location++)
      make_room(arrays, location, slots[location]);

   util_dynarray_foreach(arrays, struct array, array) {
      if (array->repeats && !slots) {
         array->length = MAX2(array->length, NC_UNSIZED_DESCRIPTORS);
      } else if (array->repeats) {
         int room = share_of_slots(arrays, array->location, slots[array->location]);
         if (array->combined)
            room =
               MIN2(room, share_of_slots(arrays, NC_LOCATION_SAMPLER, slots[NC_LOCATION_SAMPLER]));
         array->length = choose_length(shaders, array, MAX2(room, 1));
      }
   }
}

static void
add_elements(struct nc_interface *interface, const struct array *array, unsigned *next_slot)
{
   for (unsigned i = 0; i < array->length && nc_num_args(interface) < NC_MAX_ARGS; i++) {
      const struct nc_binding descriptor = {.location = NC_LOCATION_DESCRIPTOR,
                                            .set = array->var->data.descriptor_set,
                                            .slot = array->var->data.binding,
                                            .offset = i,
                                            .size = array->repeats ? array->length : 0};
      struct nc_binding flat = {.resource = NC_RESOURCE_ARG,
                                .index = nc_add_arg(interface, array->arg, descriptor),
                                .location = array->location,
                                .slot = (*next_slot)++};
      nc_bind(interface, flat);
      flat.location = NC_LOCATION_SAMPLER;
      if (array->combined)
         nc_bind(interface, flat);
   }
}

/* Each stage declares the part of one block that it uses. */
static void
bind_push_constants(struct nc_interface *interface, const nir_shader *const *shaders,
                    bool addresses)
{
   struct nc_arg arg = {0};
   bool found = false;
   for (; *shaders; shaders++) {
      nir_foreach_variable_with_modes(var, *shaders, nir_var_mem_push_const) {
         const struct nc_arg view = nc_arg_for_descriptor(var, addresses, nc_is_graphics(*shaders));
         if (!found || view.size > arg.size)
            arg = view;
         found = true;
         break;
      }
   }
   if (found) {
      nc_add_arg(interface, arg, (struct nc_binding){.location = NC_LOCATION_INPUT});
      nc_bind(interface, (struct nc_binding){.resource = NC_RESOURCE_INPUT_BLOCK,
                                             .location = NC_LOCATION_UBO});
   }
}

void
nc_bind_descriptors(struct nc_interface *interface, const nir_shader *const *shaders,
                    const unsigned *slots)
{
   bool addresses = false;
   for (const nir_shader *const *shader = shaders; *shader; shader++)
      addresses |= uses_buffer_addresses(*shader);
   struct util_dynarray arrays = list_arrays(shaders, addresses);
   choose_lengths(shaders, &arrays, slots);

   /* Combined images and samplers come first, in both kinds of slot. */
   unsigned next[NC_NUM_SLOT_KINDS] = {[NC_LOCATION_UBO] = 1}, next_combined = 0;
   util_dynarray_foreach(&arrays, struct array, array)
      next[NC_LOCATION_SAMPLER] = next[NC_LOCATION_TEXTURE] += array->combined ? array->length : 0;
   util_dynarray_foreach(&arrays, struct array, array)
      add_elements(interface, array, array->combined ? &next_combined : &next[array->location]);
   util_dynarray_fini(&arrays);
   bind_push_constants(interface, shaders, addresses);
}
