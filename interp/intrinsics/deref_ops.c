/* SPDX-License-Identifier: MIT */

/* Intrinsics that reach memory through derefs: loads, stores, atomics, copies and printf. */

#include "interp/stages/io.h"

#include "util/u_printf.h"

#define PRIVATE_MODES (nir_var_function_temp | nir_var_shader_temp)

/* What the top bits of a generic pointer say that it points to. */
static nir_variable_mode
tagged_modes(uint64_t address)
{
   switch (address >> 62) {
   case 1:
      return nir_var_mem_shared;
   case 2:
      return PRIVATE_MODES;
   default:
      return nir_var_mem_global;
   }
}

static nir_variable_mode
modes_of(const struct nc_pointer *pointer, uint64_t address)
{
   const nir_variable_mode modes = pointer->modes;
   const bool generic = !util_is_power_of_two_or_zero(modes) && (modes & ~PRIVATE_MODES);
   if (likely(!generic))
      return modes;
   return pointer->root ? (nir_variable_mode)pointer->root->var->data.mode : tagged_modes(address);
}

static inline struct nc_address
address_of(const struct nc_invocation *inv, const struct nc_pointer *pointer)
{
   const struct nc_value *value = &inv->registers[pointer->address];
   const nir_variable_mode modes = modes_of(pointer, value->bits);

   if (modes & PRIVATE_MODES)
      return nc_address(NC_SPACE_SCRATCH, value, 1, 0);
   if (modes & nir_var_mem_shared)
      return nc_address(NC_SPACE_SHARED, value, 1, 0);
   if (modes & nir_var_uniform)
      return nc_address(NC_SPACE_UNIFORM, value, 1, 0);
   if (modes & nir_var_mem_push_const)
      return nc_address(NC_SPACE_INPUT, value, 1, 0);
   if (pointer->components == 4)
      return nc_advance(nc_split_address(value), &value[3], 1);
   if (!(modes & (nir_var_mem_ubo | nir_var_mem_ssbo)))
      return pointer->components == 2 ? nc_split_address(value)
                                      : nc_address(NC_SPACE_GLOBAL, value, 1, 0);

   const enum nc_space space = modes & nir_var_mem_ubo ? NC_SPACE_UBO : NC_SPACE_SSBO;
   if (pointer->components > 1)
      return nc_block_address(space, &value[pointer->components - 2],
                              &value[pointer->components - 1], 1, 0);
   if (pointer->bit_size == inv->machine->interface->address_bits)
      return nc_address(NC_SPACE_GLOBAL, value, 1, 0);
   return nc_block_address(space, &(struct nc_value){.bits = value->bits >> 32}, value, 1, 0);
}

static void
check_subscripts(struct nc_invocation *inv, const struct nc_pointer *pointer,
                 const struct nc_resolved_address *resolved)
{
   /* GLSL's uniforms are all one buffer, so past the end of one lies another. */
   const bool is_inside =
      (resolved->offset >= resolved->low && resolved->offset < resolved->high) ||
      (inv->machine->interface->quirks.uniform_unit && pointer->modes == nir_var_uniform);
   for (unsigned i = 0; i < pointer->num_subscripts; i++) {
      const struct nc_subscript *subscript = &pointer->subscripts[i];
      const uint64_t index = inv->registers[subscript->index].bits;
      if (index >= subscript->length && !resolved->provenance && is_inside) {
         nc_fault(inv, NC_FAULT_BAD_INDEX, inv->current->instr, 0,
                  "index %" PRId64 " is outside an array of %u",
                  nc_signed(index, subscript->bit_size), subscript->length);
      }
   }
}

/* The pointer is an address, a bound and an offset. The lowering adds each component's place to the
 * offset in 32 bits. Where that may wrap, as where the bound lies past the buffer, nothing is
 * robust, and the access is as wrong as one through a global pointer.
 */
static void
apply_bound(const struct nc_value *pointer, const struct glsl_type *type, bool robust,
            struct nc_resolved_address *resolved)
{
   if (!resolved->region || resolved->provenance || pointer[2].undefined)
      return;

   const int64_t start = resolved->offset - (int64_t)pointer[3].bits;
   const bool holds = start >= resolved->low && start + (int64_t)pointer[2].bits <= resolved->high;
   if (holds)
      resolved->high = start + pointer[2].bits;
   if (robust && holds && pointer[3].bits + nc_type_size(type) <= UINT32_MAX + 1ull)
      resolved->robustness = NC_ROBUST_SCALARS;
   else
      resolved->is_global = robust;
}

void
nc_follow_deref(struct nc_invocation *inv, unsigned src, struct nc_resolved_address *resolved)
{
   const struct nc_pointer *pointer = inv->current->pointers[src];
   if (unlikely(!pointer)) {
      nc_abandon_run(inv, "a pointer that is not a deref");
      *resolved = (struct nc_resolved_address){0};
      return;
   }

   if (unlikely(pointer->modes & NC_IO_MODES) && inv->machine->graphics) {
      *resolved = nc_follow_io(inv, pointer);
      return;
   }

   const struct nc_address address = address_of(inv, pointer);
   nc_resolve(inv, &address, pointer->root, resolved);
   /* Only a pointer to global memory may trap. */
   resolved->is_global &= !(pointer->modes & (nir_var_mem_ubo | nir_var_mem_ssbo));
   if (unlikely(pointer->components == 4)) {
      apply_bound(&inv->registers[pointer->address], pointer->deref->type,
                  inv->machine->launch->robust, resolved);
   }
   check_subscripts(inv, pointer, resolved);
   if (pointer->claimant) {
      const struct nc_value *last = &inv->registers[pointer->address + pointer->components - 1];
      const int32_t distance = last->bits - inv->registers[pointer->claimed].bits;
      nc_check_claim(inv, resolved, &pointer->claimant->instr, resolved->address - distance,
                     pointer->align_mul, pointer->align_offset);
   }
}

static inline void
read_vector(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
            unsigned bit_size, unsigned components, unsigned stride, struct nc_value *values)
{
   if (unlikely(nc_points_to_io(resolved)))
      nc_read_io(inv, resolved, bit_size, components, values);
   else
      nc_read(inv, resolved, bit_size, components, stride, values);
}

static inline void
write_vector(struct nc_invocation *inv, const struct nc_resolved_address *resolved,
             unsigned bit_size, unsigned mask, unsigned stride, const struct nc_value *values)
{
   if (unlikely(nc_points_to_io(resolved)))
      nc_write_io(inv, resolved, bit_size, mask, values);
   else
      nc_write(inv, resolved, bit_size, mask, stride, values);
}

void
nc_load_deref(struct nc_invocation *inv)
{
   const struct nc_pointer *pointer = inv->current->pointers[0];
   if (unlikely(pointer->modes == nir_var_system_value)) {
      nc_load_system_variable(inv, nc_src(inv, 0)->bits);
      return;
   }
   if (unlikely(!pointer->stride)) {
      /* An image or a sampler, whose deref is already its handle. */
      nc_give(inv, 0, nc_src(inv, 0)->bits);
      return;
   }
   struct nc_resolved_address resolved;
   nc_follow_deref(inv, 0, &resolved);
   read_vector(inv, &resolved, inv->current->bit_size, inv->current->components, pointer->stride,
               nc_dest(inv));
}

static void
store_deref(struct nc_invocation *inv)
{
   const nir_def *data = nc_src_def(inv, 1);
   struct nc_resolved_address resolved;
   nc_follow_deref(inv, 0, &resolved);
   write_vector(inv, &resolved, data->bit_size,
                inv->current->write_mask & BITFIELD_MASK(data->num_components),
                inv->current->pointers[0]->stride, nc_src(inv, 1));
}

static void
deref_atomic(struct nc_invocation *inv)
{
   struct nc_resolved_address resolved;
   nc_follow_deref(inv, 0, &resolved);
   if (nc_points_to_io(&resolved) && resolved.var->data.mode == nir_var_mem_task_payload)
      resolved = nc_locate_payload_variable(inv, &resolved);
   nc_update(inv, &resolved, 1);
}

static struct nc_resolved_address
further(struct nc_resolved_address resolved, uint64_t distance)
{
   resolved.offset += distance;
   resolved.address += distance;
   return resolved;
}

/* The two sides may be laid out differently, and padding is not copied. */
static void
copy_typed(struct nc_invocation *inv, struct nc_resolved_address to,
           const struct glsl_type *to_type, struct nc_resolved_address from,
           const struct glsl_type *from_type)
{
   if (glsl_type_is_vector_or_scalar(to_type)) {
      const unsigned size = glsl_get_bit_size(to_type), count = glsl_get_vector_elements(to_type);
      struct nc_value values[NIR_MAX_VEC_COMPONENTS];
      read_vector(inv, &from, size, count, nc_element_stride(from_type), values);
      write_vector(inv, &to, size, BITFIELD_MASK(count), nc_element_stride(to_type), values);
      return;
   }

   for (unsigned i = 0; i < glsl_get_length(to_type) && nc_spend(inv, 1); i++) {
      if (glsl_type_is_struct_or_ifc(to_type)) {
         copy_typed(inv, further(to, nc_field_offset(to_type, i)),
                    glsl_get_struct_field(to_type, i), further(from, nc_field_offset(from_type, i)),
                    glsl_get_struct_field(from_type, i));
      } else {
         copy_typed(
            inv, further(to, i * nc_element_stride(to_type)), glsl_get_array_element(to_type),
            further(from, i * nc_element_stride(from_type)), glsl_get_array_element(from_type));
      }
   }
}

static void
copy_wildcards(struct nc_invocation *inv, struct nc_resolved_address to,
               struct nc_resolved_address from, unsigned level)
{
   const struct nc_pointer *dest = inv->current->pointers[0], *src = inv->current->pointers[1];
   if (level == dest->num_wildcards || level == src->num_wildcards) {
      copy_typed(inv, to, dest->type, from, src->type);
      return;
   }
   for (uint64_t i = 0; i < dest->wildcards[level].length && nc_spend(inv, 1); i++) {
      copy_wildcards(inv, further(to, i * dest->wildcards[level].stride),
                     further(from, i * src->wildcards[level].stride), level + 1);
   }
}

/* No order is promised for the parts of a copy. */
static void
check_copy_overlap(struct nc_invocation *inv, const struct nc_resolved_address *to,
                   const struct nc_resolved_address *from, uint64_t size)
{
   if (to->region && to->region == from->region && to->region->is_output &&
       to->offset != from->offset && (uint64_t)llabs(to->offset - from->offset) < size) {
      nc_fault(inv, NC_FAULT_ALIASING, inv->current->instr, 0, "a copy to %s overlaps its source",
               nc_describe_address(inv, to, 0));
   }
}

/* Of the element that has this number among all that the wildcards stand for. */
static int64_t
wildcard_offset(const struct nc_pointer *pointer, uint64_t number)
{
   int64_t offset = 0;
   for (unsigned level = pointer->num_wildcards; level-- > 0;) {
      offset += number % pointer->wildcards[level].length * pointer->wildcards[level].stride;
      number /= pointer->wildcards[level].length;
   }
   return offset;
}

/* Nor for the elements, so none may be written that another is read from. */
static void
check_wildcard_overlap(struct nc_invocation *inv, const struct nc_resolved_address *to,
                       const struct nc_resolved_address *from)
{
   const struct nc_pointer *dest = inv->current->pointers[0], *src = inv->current->pointers[1];
   uint64_t count = 1;
   for (unsigned level = 0; level < dest->num_wildcards; level++)
      count *= dest->wildcards[level].length;
   if (count < 2 || dest->num_wildcards != src->num_wildcards)
      return;

   const int64_t size = nc_type_size(dest->type);
   if (to->offset + wildcard_offset(dest, count - 1) + size <= from->offset ||
       from->offset + wildcard_offset(src, count - 1) + size <= to->offset)
      return;
   for (uint64_t i = 0; i < count && nc_spend(inv, count); i++) {
      const int64_t written = to->offset + wildcard_offset(dest, i);
      for (uint64_t j = 0; j < count; j++) {
         if (i != j && llabs(written - from->offset - wildcard_offset(src, j)) < size) {
            nc_fault(inv, NC_FAULT_ALIASING, inv->current->instr, 0,
                     "a copy to %s overlaps its source", nc_describe_address(inv, to, 0));
            return;
         }
      }
   }
}

/* Runs as a load whose result goes to `values`. */
static void
read_system_variable(struct nc_invocation *inv, uint64_t address, const glsl_type *type,
                     struct nc_value *values)
{
   const struct nc_decoded_instr *copy = inv->current;
   struct nc_value *registers = inv->registers;
   struct nc_decoded_instr load = *copy;
   load.dest = 0;
   load.bit_size = glsl_get_bit_size(type);
   load.components = glsl_get_vector_elements(type);
   inv->current = &load;
   inv->registers = values;
   nc_load_system_variable(inv, address);
   inv->current = copy;
   inv->registers = registers;
}

/* It is a vector, or an array of them. */
static void
copy_system_variable(struct nc_invocation *inv)
{
   const glsl_type *type = inv->current->pointers[0]->type, *element = glsl_without_array(type);
   if (!glsl_type_is_vector_or_scalar(element) || inv->current->pointers[0]->num_wildcards) {
      nc_abandon_run(inv, "a copy of a system value that is no vector or array");
      return;
   }

   struct nc_resolved_address to;
   nc_follow_deref(inv, 0, &to);
   const unsigned size = glsl_get_bit_size(element), count = glsl_get_vector_elements(element);
   for (unsigned i = 0; i < MAX2(glsl_get_aoa_size(type), 1); i++) {
      struct nc_value values[NIR_MAX_VEC_COMPONENTS] = {0};
      read_system_variable(inv, nc_src(inv, 1)->bits + i * count * size / 8, element, values);
      const struct nc_resolved_address place = further(to, i * nc_element_stride(type));
      write_vector(inv, &place, size, BITFIELD_MASK(count), nc_element_stride(element), values);
   }
}

static void
copy_deref(struct nc_invocation *inv)
{
   if (inv->current->pointers[1]->deref->modes == nir_var_system_value) {
      copy_system_variable(inv);
      return;
   }
   struct nc_resolved_address to, from;
   nc_follow_deref(inv, 0, &to);
   nc_follow_deref(inv, 1, &from);
   const struct glsl_type *type = inv->current->pointers[0]->deref->type;
   if (to.region == from.region && !glsl_type_is_vector_or_scalar(type))
      check_copy_overlap(inv, &to, &from, nc_type_size(type));
   if (to.region && to.region == from.region)
      check_wildcard_overlap(inv, &to, &from);
   copy_wildcards(inv, to, from, 0);
}

static void
memcpy_deref(struct nc_invocation *inv)
{
   const struct nc_value *size = nc_src(inv, 2);
   if (size->undefined)
      nc_use_undefined(inv, NC_FAULT_UNDEFINED_ADDRESS, inv->current->instr, size->provenance);
   if (size->undefined || !size->bits || !nc_spend(inv, size->bits / 4))
      return;

   struct nc_resolved_address to, from;
   nc_follow_deref(inv, 0, &to);
   nc_follow_deref(inv, 1, &from);
   check_copy_overlap(inv, &to, &from, size->bits);
   for (uint64_t done = 0; done < size->bits;) {
      const unsigned chunk = size->bits - done >= 4 ? 4 : 1;
      const struct nc_resolved_address to_here = further(to, done), from_here = further(from, done);
      struct nc_value value;
      nc_read(inv, &from_here, chunk * 8, 1, 0, &value);
      nc_write(inv, &to_here, chunk * 8, 1, 0, &value);
      done += chunk;
   }
}

/* Both modes of temporaries have one tag. So nir_lower_explicit_io says that a pointer to either
 * has the other's mode, and nir_opt_deref says that it has not.
 */
static bool
mode_is_unspecified(struct nc_invocation *inv, nir_variable_mode modes, nir_variable_mode asked)
{
   if (!inv->current->pointers[0] || !(modes & PRIVATE_MODES) || !(asked & PRIVATE_MODES))
      return false;
   struct nc_resolved_address resolved;
   nc_follow_deref(inv, 0, &resolved);
   return !(asked & (resolved.var ? resolved.var->data.mode : modes));
}

static void
mode_is(struct nc_invocation *inv)
{
   const struct nc_value *address = nc_src(inv, 0);
   const nir_variable_mode modes = inv->current->pointers[0]
                                      ? modes_of(inv->current->pointers[0], address->bits)
                                      : tagged_modes(address->bits);
   const nir_variable_mode asked = nir_intrinsic_memory_modes(inv->current->intr);
   nc_give(inv, 0, modes & asked ? UINT64_MAX : 0);
   if (mode_is_unspecified(inv, modes, asked)) {
      *nc_dest(inv) =
         nc_undefined(inv->current->bit_size, nc_provenance(NC_CAUSE_UNDEF, inv->current->op));
   }
   nc_taint(nc_dest(inv), inv->current->bit_size, address);
}

static void
buffer_array_length(struct nc_invocation *inv)
{
   struct nc_resolved_address resolved;
   nc_follow_deref(inv, 0, &resolved);
   const uint64_t stride = MAX2(nc_element_stride(inv->current->pointers[0]->type), 1);
   nc_give(inv, 0, (uint64_t)MAX2(resolved.high - resolved.offset, 0) / stride);
   if (resolved.provenance)
      *nc_dest(inv) = nc_undefined(inv->current->bit_size, resolved.provenance);
}

/* Leaves in the buffer what nir_lower_printf's code will: the format's number, then the arguments.
 */
static void
print(struct nc_invocation *inv)
{
   const struct glsl_type *args = inv->current->pointers[NC_PRINTF_ARGUMENTS]
                                     ? inv->current->pointers[NC_PRINTF_ARGUMENTS]->deref->type
                                     : NULL;
   const nir_shader *shader = inv->machine->program->shader;
   const unsigned format = nir_intrinsic_fmt_idx(inv->current->intr) - 1;
   if (!args && format < shader->printf_info_count && shader->printf_info[format].num_args) {
      nc_abandon_run(inv, "a printf whose arguments have been lowered to an address");
      return;
   }

   const uint32_t size = 4 + (args ? align(glsl_get_cl_size(args), 4) : 0);
   const struct nc_address start = {.space = NC_SPACE_GLOBAL,
                                    .offset = inv->machine->run->buffers[NC_BUFFER_PRINTF].address};
   const struct nc_resolved_address counter = nc_locate(inv, start, NULL);

   struct nc_value used;
   nc_read(inv, &counter, 32, 1, 0, &used);
   nc_write(inv, &counter, 32, 1, 0, &(struct nc_value){.bits = (uint32_t)(used.bits + size)});
   const bool fits = used.bits + size + 4 < NC_PRINTF_SIZE;
   nc_give(inv, 0, fits ? 0 : UINT32_MAX);
   if (!fits)
      return;

   const struct nc_resolved_address record = further(counter, used.bits);
   nc_write(inv, &record, 32, 1, 0,
            &(struct nc_value){.bits = nir_intrinsic_fmt_idx(inv->current->intr)});
   if (args && glsl_get_length(args)) {
      struct nc_resolved_address from;
      nc_follow_deref(inv, NC_PRINTF_ARGUMENTS, &from);
      copy_typed(inv, further(record, 4), args, from, args);
   }
}

const struct nc_intrinsic nc_deref_intrinsics[] = {
   {nir_intrinsic_load_deref, .run = nc_load_deref},
   {nir_intrinsic_store_deref, .run = store_deref},
   {nir_intrinsic_deref_atomic, .run = deref_atomic},
   {nir_intrinsic_deref_atomic_swap, .run = deref_atomic},
   {nir_intrinsic_copy_deref, .run = copy_deref},
   {nir_intrinsic_memcpy_deref, .run = memcpy_deref},
   {nir_intrinsic_deref_mode_is, .run = mode_is},
   {nir_intrinsic_addr_mode_is, .run = mode_is},
   {nir_intrinsic_deref_buffer_array_length, .run = buffer_array_length},
   {nir_intrinsic_printf, .run = print},
   {0},
};
