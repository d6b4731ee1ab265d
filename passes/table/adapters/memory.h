/* SPDX-License-Identifier: MIT */

/* Adapters and presets for the passes on memory. gen/emit.py says how these are used. */

#include "nir.h"

/* The address format that pointers of this shape stand for. */
static inline nir_address_format
format_of_pointer(const nir_deref_instr *deref, bool bounds_checks)
{
   const bool wide = deref->def.bit_size == 64;
   const bool buffer = deref->modes & (nir_var_mem_ubo | nir_var_mem_ssbo);
   switch (deref->def.num_components) {
   case 4:
      return bounds_checks ? nir_address_format_64bit_bounded_global
                           : nir_address_format_64bit_global_32bit_offset;
   case 3:
      return nir_address_format_vec2_index_32bit_offset;
   case 2:
      return buffer ? nir_address_format_32bit_index_offset : nir_address_format_2x32bit_global;
   default:
      if (buffer || (deref->modes & (nir_var_mem_global | nir_var_mem_constant)))
         return wide ? nir_address_format_64bit_global : nir_address_format_32bit_global;
      return wide ? nir_address_format_32bit_offset_as_64bit : nir_address_format_32bit_offset;
   }
}

/* Some deref that may be of `modes`, a generic one by preference; or NULL. */
static inline const nir_deref_instr *
find_pointer(nir_shader *shader, unsigned modes)
{
   const nir_deref_instr *found = NULL;
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block(block, impl) {
         nir_foreach_instr(instr, block) {
            if (instr->type != nir_instr_type_deref)
               continue;
            const nir_deref_instr *deref = nir_instr_as_deref(instr);
            if ((deref->modes & modes) && (!found || util_bitcount(deref->modes) > 1))
               found = deref;
         }
      }
   }
   return found;
}

/* With the logical format, which cannot be lowered, each mode gets the format of its pointers. */
static inline bool
lower_each_mode(nir_shader *shader, nir_variable_mode modes, nir_address_format format,
                bool bounds_checks)
{
   if (format != nir_address_format_logical)
      return nir_lower_explicit_io(shader, modes, format);

   bool progress = false;
   const nir_deref_instr *generic = find_pointer(shader, modes & nir_var_mem_generic);
   if (generic &&
       (util_bitcount(generic->modes) > 1 || has_intrinsic(shader, nir_intrinsic_deref_mode_is))) {
      progress = nir_lower_explicit_io(shader, (nir_variable_mode)(modes & nir_var_mem_generic),
                                       nir_address_format_62bit_generic);
   }
   u_foreach_bit(bit, modes) {
      const nir_variable_mode mode = (nir_variable_mode)BITFIELD_BIT(bit);
      const nir_deref_instr *pointer = find_pointer(shader, mode);
      if (pointer)
         progress |= nir_lower_explicit_io(shader, mode, format_of_pointer(pointer, bounds_checks));
   }
   return progress;
}

/* A stride that is no whole number of units needs a constant index. In Mesa 26.1.6:
 * nir_lower_explicit_io.c:1174: "assert(nir_src_is_const(deref->arr.index))"
 */
static inline unsigned
ssbo_in_dwords(nir_intrinsic_instr *intr, UNUSED const void *data)
{
   nir_deref_instr *deref = nir_src_as_deref(intr->src[0]);
   for (nir_deref_instr *d = deref; d; d = nir_deref_instr_parent(d)) {
      const bool indexed =
         d->deref_type == nir_deref_type_array || d->deref_type == nir_deref_type_ptr_as_array;
      if (indexed && !nir_src_is_const(d->arr.index) && nir_deref_instr_array_stride(d) % 4)
         return 0;
   }
   return deref->modes == nir_var_mem_ssbo && deref->def.num_components == 2 ? 2 : 0;
}

static inline bool
adapt_nir_lower_explicit_io(nir_shader *shader, nir_variable_mode modes, nir_address_format format,
                            bool offset_shift, bool bounds_checks)
{
   if (format != nir_address_format_logical && !offset_shift)
      return nir_lower_explicit_io(shader, modes, format);

   const nir_shader_compiler_options *own = shader->options;
   nir_shader_compiler_options options = *own;
   if (offset_shift)
      options.max_offset_shift = ssbo_in_dwords; /* newer Mesa */
   shader->options = &options;
   const bool progress = lower_each_mode(shader, modes, format, bounds_checks);
   shader->options = own;
   return progress;
}

static inline glsl_type_size_align_func
own_layout(const nir_shader *shader)
{
   return shader->info.stage == MESA_SHADER_KERNEL ? glsl_get_cl_type_size_align
                                                   : glsl_get_natural_size_align_bytes;
}

/* Whether `type` has offsets or a stride already, and others than `layout` gives. */
static inline bool
has_other_layout(const struct glsl_type *type, glsl_type_size_align_func layout)
{
   unsigned size, alignment;
   const struct glsl_type *laid_out =
      glsl_get_explicit_type_for_size_align(type, layout, &size, &alignment);
   if (glsl_type_is_array_or_matrix(type)) {
      const unsigned stride = glsl_get_explicit_stride(type);
      return (stride && stride != glsl_get_explicit_stride(laid_out)) ||
             has_other_layout(glsl_get_array_element(type), layout);
   }
   for (unsigned i = 0; glsl_type_is_struct_or_ifc(type) && i < glsl_get_length(type); i++) {
      const int offset = glsl_get_struct_field_offset(type, i);
      if ((offset >= 0 && offset != glsl_get_struct_field_offset(laid_out, i)) ||
          has_other_layout(glsl_get_struct_field(type, i), layout))
         return true;
   }
   return false;
}

static inline bool
has_reference_with_other_layout(nir_shader *shader)
{
   nir_foreach_function_impl(impl, shader) {
      nir_foreach_block_unstructured(block, impl) {
         nir_foreach_instr(instr, block) {
            const nir_deref_instr *deref =
               instr->type == nir_instr_type_deref ? nir_instr_as_deref(instr) : NULL;
            if (deref && deref->modes == nir_var_mem_global &&
                has_other_layout(deref->type, own_layout(shader)))
               return true;
         }
      }
   }
   return false;
}

static inline bool
adapt_nir_lower_vars_to_explicit_types(nir_shader *shader, nir_variable_mode modes,
                                       glsl_type_size_align_func layout)
{
   if (layout)
      return nir_lower_vars_to_explicit_types(shader, modes, layout);
   /* The application has laid out what Vulkan's buffer references point to. */
   if (shader->info.stage != MESA_SHADER_KERNEL && has_reference_with_other_layout(shader))
      modes = (nir_variable_mode)(modes & ~nir_var_mem_global);
   return nir_lower_vars_to_explicit_types(shader, modes, own_layout(shader));
}

static inline bool
adapt_nir_opt_large_constants(nir_shader *shader, unsigned threshold)
{
   return nir_opt_large_constants(shader, glsl_get_natural_size_align_bytes, threshold);
}

/* A kernel's casts rely on OpenCL's layout, as when it stores a 3-vector as a 4-vector. */
static inline bool
adapt_nir_lower_vars_to_scratch(nir_shader *shader, unsigned threshold)
{
   return nir_lower_vars_to_scratch(shader, threshold, own_layout(shader), own_layout(shader));
}

static inline void
keep_candidates(UNUSED struct set *candidates, UNUSED void *data)
{
}

static inline bool
adapt_nir_lower_vars_to_scratch_global(nir_shader *shader)
{
   return nir_lower_vars_to_scratch_global(shader, own_layout(shader), keep_candidates, NULL);
}

static inline bool
any_variable(UNUSED nir_variable *var)
{
   return true;
}

static inline bool
adapt_nir_lower_array_deref_of_vec(nir_shader *shader, nir_variable_mode modes,
                                   nir_lower_array_deref_of_vec_options options, bool filter)
{
   return nir_lower_array_deref_of_vec(shader, modes, filter ? any_variable : NULL, options);
}

static inline bool
adapt_nir_remove_dead_variables(nir_shader *shader, nir_variable_mode modes)
{
   return nir_remove_dead_variables(shader, modes, NULL);
}

static inline bool
adapt_nir_lower_io_to_scalar(nir_shader *shader, nir_variable_mode modes)
{
   return nir_lower_io_to_scalar(shader, modes, NULL, NULL);
}

/* What a made-up memory unit can do in one access. */
struct memory_unit {
   unsigned max_bit_size, max_components;
   bool dword_loads, dword_stores; /* only whole, aligned dwords */
   nir_mem_access_shift_method shift;
};

static inline nir_mem_access_size_align
fit_access(nir_intrinsic_op op, uint8_t bytes, UNUSED uint8_t bit_size, uint32_t align_mul,
           uint32_t align_offset, UNUSED bool offset_is_const,
           UNUSED enum gl_access_qualifier access, const void *data)
{
   const struct memory_unit *unit = (const struct memory_unit *)data;
   const unsigned align = nir_combined_align(align_mul, align_offset);
   unsigned size = MIN3(align, 1u << util_logbase2(bytes), unit->max_bit_size / 8);
   unsigned count = bytes / size;

   const bool load = nir_intrinsic_infos[op].has_dest;
   if (load && unit->dword_loads) {
      const unsigned padding = align_mul < 4 ? 4 - align : align_offset % 4;
      size = 4;
      count = DIV_ROUND_UP(bytes + padding, 4);
   } else if (!load && unit->dword_stores && size < 4) {
      size = 4;
      count = 1;
   }

   count = nir_round_down_components(MIN2(count, unit->max_components));
   const nir_mem_access_size_align fit = {(uint8_t)count, (uint8_t)(size * 8), (uint16_t)size,
                                          unit->shift};
   return fit;
}

static inline bool
adapt_nir_lower_mem_access_bit_sizes(nir_shader *shader, nir_variable_mode modes,
                                     unsigned max_bit_size, unsigned max_components,
                                     bool dword_loads, bool dword_stores,
                                     nir_mem_access_shift_method shift)
{
   struct memory_unit unit = {max_bit_size, max_components, dword_loads, dword_stores, shift};
   const nir_lower_mem_access_bit_sizes_options options = {
      .callback = fit_access,
      .modes = modes,
      .may_lower_unaligned_stores_to_atomics = dword_stores,
      .cb_data = &unit,
   };
   return nir_lower_mem_access_bit_sizes(shader, &options);
}

/* Up to a vec4 of aligned components. */
static inline bool
merge_aligned(unsigned align_mul, unsigned align_offset, unsigned bit_size, unsigned num_components,
              int64_t hole_size, UNUSED nir_intrinsic_instr *low, UNUSED nir_intrinsic_instr *high,
              UNUSED void *data)
{
   return hole_size <= 0 && num_components <= 4 &&
          nir_combined_align(align_mul, align_offset) >= bit_size / 8;
}

/* Any vector that NIR has, however it is aligned. */
static inline bool
merge_any(UNUSED unsigned align_mul, UNUSED unsigned align_offset, UNUSED unsigned bit_size,
          unsigned num_components, int64_t hole_size, UNUSED nir_intrinsic_instr *low,
          UNUSED nir_intrinsic_instr *high, UNUSED void *data)
{
   return hole_size <= 0 && nir_num_components_valid(num_components);
}

/* Also loads with a gap between them. */
static inline bool
merge_holes(UNUSED unsigned align_mul, UNUSED unsigned align_offset, UNUSED unsigned bit_size,
            unsigned num_components, int64_t hole_size, nir_intrinsic_instr *low,
            UNUSED nir_intrinsic_instr *high, UNUSED void *data)
{
   const int64_t max_hole = nir_intrinsic_infos[low->intrinsic].has_dest ? 16 : 0;
   return hole_size <= max_hole && nir_num_components_valid(num_components);
}

static inline unsigned
to_power_of_two(unsigned components)
{
   return util_next_power_of_two(components);
}

static inline bool
adapt_nir_opt_load_store_vectorize(nir_shader *shader, nir_variable_mode modes,
                                   nir_should_vectorize_mem_func callback, bool robust,
                                   bool round_up, bool shared2)
{
   nir_load_store_vectorize_options options = {
      .callback = callback,
      .modes = modes,
      .robust_modes = robust ? modes : (nir_variable_mode)0,
      .has_shared2_amd = shared2,
   };
   options.round_up_components = round_up ? to_power_of_two : NULL; /* newer Mesa */
   return nir_opt_load_store_vectorize(shader, &options);
}

static inline bool
offsets_wrap(UNUSED nir_intrinsic_instr *intr, UNUSED const void *data)
{
   return true;
}

static inline uint32_t
given_offset(UNUSED nir_intrinsic_instr *intr, const void *data)
{
   return *(const unsigned *)data;
}

static inline bool
adapt_nir_opt_offsets(nir_shader *shader, unsigned max, bool allow_wrap, bool by_callback)
{
   const unsigned fixed = by_callback ? 0 : max;
   nir_opt_offsets_options options = {
      .uniform_max = fixed,
      .ubo_vec4_max = fixed,
      .shared_max = fixed,
      .shared_atomic_max = fixed,
      .buffer_max = fixed,
   };
   options.max_offset_cb = by_callback ? given_offset : NULL;       /* newer Mesa */
   options.cb_data = &max;                                          /* newer Mesa */
   options.max_offset_data = &max;                                  /* older Mesa */
   options.allow_offset_wrap_cb = allow_wrap ? offsets_wrap : NULL; /* newer Mesa */
   return nir_opt_offsets(shader, &options);
}

static inline bool
adapt_nir_opt_access(nir_shader *shader, bool is_vulkan)
{
   const nir_opt_access_options options = {.is_vulkan = is_vulkan};
   return nir_opt_access(shader, &options);
}

static inline bool
adapt_nir_opt_combine_barriers(nir_shader *shader)
{
   return nir_opt_combine_barriers(shader, NULL, NULL);
}

/* Hardware with compare-and-swap and nothing else. On that of floats, Mesa 26.1.6 says:
 * nir_lower_atomics.c:169: "unimplemented"
 */
static inline bool
native_swap(const nir_instr *instr, UNUSED const void *data)
{
   return nir_intrinsic_atomic_op(nir_instr_as_intrinsic(instr)) == nir_atomic_op_fcmpxchg;
}

static inline bool
native_integer(const nir_instr *instr, UNUSED const void *data)
{
   const nir_atomic_op op = nir_intrinsic_atomic_op(nir_instr_as_intrinsic(instr));
   return op == nir_atomic_op_fcmpxchg || nir_atomic_op_type(op) != nir_type_float;
}

static inline bool
adapt_nir_lower_ssbo(nir_shader *shader, bool native_loads, bool native_offset)
{
   const nir_lower_ssbo_options options = {native_loads, native_offset};
   return nir_lower_ssbo(shader, &options);
}

struct robust_memory {
   bool shared, images;
};

/* The pass takes no bindless image, and no sparse load. */
static inline bool
is_robust_access(const nir_intrinsic_instr *intr, const void *data)
{
   const struct robust_memory *memory = (const struct robust_memory *)data;
   const char *name = nir_intrinsic_infos[intr->intrinsic].name;
   switch (intr->intrinsic) {
   case nir_intrinsic_load_ubo:
   case nir_intrinsic_load_ssbo:
   case nir_intrinsic_store_ssbo:
   case nir_intrinsic_ssbo_atomic:
   case nir_intrinsic_ssbo_atomic_swap:
      return true;
   case nir_intrinsic_load_shared:
   case nir_intrinsic_store_shared:
   case nir_intrinsic_shared_atomic:
   case nir_intrinsic_shared_atomic_swap:
      return memory->shared;
   default:
      return memory->images && !strncmp(name, "image_", 6) && !strstr(name, "sparse") &&
             (nir_intrinsic_has_dest_type(intr) || nir_intrinsic_has_src_type(intr) ||
              nir_intrinsic_has_atomic_op(intr));
   }
}

/* The pass bounds shared memory by shared_size, which leaves out what a launch adds. */
static inline bool
adapt_nir_lower_robust_access(nir_shader *shader, bool shared, bool images)
{
   const struct robust_memory memory = {shared && !shader->info.cs.has_variable_shared_mem, images};
   return nir_lower_robust_access(shader, is_robust_access, &memory);
}

static inline bool
any_source(UNUSED const nir_tex_instr *tex, UNUSED unsigned index, UNUSED void *data)
{
   return true;
}

static inline nir_component_mask_t
all_channels(const nir_src *src, UNUSED void *data)
{
   return nir_component_mask(src->ssa->num_components);
}

/* The callbacks ask for what the pass does without them. */
static inline bool
adapt_nir_lower_non_uniform_access(nir_shader *shader, enum nir_lower_non_uniform_access_type types,
                                   bool callbacks)
{
   nir_lower_non_uniform_access_options options = {.types = types};
   options.tex_src_callback = callbacks ? any_source : NULL; /* newer Mesa */
   options.callback = callbacks ? all_channels : NULL;
   return nir_lower_non_uniform_access(shader, &options);
}
