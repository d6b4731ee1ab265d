/* SPDX-License-Identifier: MIT */

/* Reads kernel signatures from the SPIR-V, because spirv_to_nir turns a pointer argument into a
 * plain integer. Types are defined before their use, so one walk lays them all out by OpenCL's
 * rules, without recursion.
 */

#include "corpus/entries.h"

#include "corpus/spirv/spirv.h"
#include "ir/interface/values.h"
#include "ir/stage_names.h"

struct layout {
   uint64_t size;
   uint32_t align;
   struct nc_value_type type; /* of every part of it, or nir_type_invalid */
};

struct id {
   const uint32_t *definition; /* of a type or function */
   const char *name;
   uint64_t constant;
   struct layout layout;
   bool packed;
   uint32_t alignment; /* decorated */

   /* Of a function. */
   struct util_dynarray callers; /* struct id *, one for each call */
   unsigned open_calls;          /* its own calls that are not known to be free of recursion */
};

struct reader {
   struct nc_module *module;
   void *scratch;
   struct hash_table_u64 *ids;
   struct hash_table *arg_types; /* from a kernel's name to "uint*,float4," */
};

static struct id *
id(struct reader *r, uint32_t number)
{
   struct id *found = _mesa_hash_table_u64_search(r->ids, number);
   if (!found) {
      found = rzalloc(r->scratch, struct id);
      found->layout.align = 1;
      util_dynarray_init(&found->callers, found);
      _mesa_hash_table_u64_insert(r->ids, number, found);
   }
   return found;
}

static struct layout
scalar_layout(nir_alu_type base, unsigned bit_size)
{
   if (bit_size < 8 || bit_size > 64 || !util_is_power_of_two_nonzero(bit_size))
      return (struct layout){.align = 1};
   return (struct layout){bit_size / 8, bit_size / 8, {base | bit_size, 1}};
}

static struct layout
struct_layout(struct reader *r, const uint32_t *instr)
{
   const bool packed = id(r, instr[1])->packed;
   struct layout whole = {.align = 1};
   for (unsigned i = 2; i < nc_spirv_length(instr); i++) {
      const struct layout *member = &id(r, instr[i])->layout;
      const uint32_t align = packed ? 1 : member->align;
      whole.size = align64(whole.size, align) + member->size;
      whole.align = MAX2(whole.align, align);
      const bool alike = i == 2 || member->type.scalar == whole.type.scalar;
      whole.type.scalar = alike ? member->type.scalar : nir_type_invalid;
   }
   whole.type.components = whole.type.scalar != nir_type_invalid;
   whole.size = align64(whole.size, whole.align);
   return whole;
}

static struct layout
type_layout(struct reader *r, const uint32_t *instr)
{
   struct layout layout;
   switch (nc_spirv_opcode(instr)) {
   case SpvOpTypeInt:
      return scalar_layout(nir_type_uint, instr[2]);
   case SpvOpTypeFloat:
      return scalar_layout(nir_type_float, instr[2]);
   case SpvOpTypeBool:
      return scalar_layout(nir_type_uint, 8);
   case SpvOpTypePointer:
      return scalar_layout(nir_type_uint, r->module->address_bits);
   case SpvOpTypeVector:
      layout = id(r, instr[2])->layout;
      layout.size *= util_next_power_of_two(instr[3]);
      layout.align = MAX2(layout.size, 1);
      layout.type.components = instr[3];
      return layout;
   case SpvOpTypeArray:
      layout = id(r, instr[2])->layout;
      layout.size *= MIN2(id(r, instr[3])->constant, UINT32_MAX);
      return layout;
   case SpvOpTypeStruct:
      return struct_layout(r, instr);
   default:
      return (struct layout){.align = 1};
   }
}

/* llvm-spirv keeps each kernel's argument types as "kernel_arg_type.NAME.TYPE,TYPE,". */
static void
read_string(struct reader *r, const char *string)
{
   static const char prefix[] = "kernel_arg_type.";
   if (!nc_starts_with(string, prefix))
      return;
   const char *name = string + strlen(prefix), *dot = strchr(name, '.');
   if (dot) {
      _mesa_hash_table_insert(r->arg_types, ralloc_strndup(r->scratch, name, dot - name),
                              (void *)(dot + 1));
   }
}

static void
read_instr(struct reader *r, const uint32_t *instr)
{
   const SpvOp opcode = nc_spirv_opcode(instr);
   if (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypePipe) {
      struct id *type = id(r, instr[1]);
      type->definition = instr;
      type->layout = type_layout(r, instr);
      type->layout.size = MIN2(type->layout.size, UINT32_MAX);
   } else if (opcode == SpvOpTypeForwardPointer) {
      id(r, instr[1])->layout = scalar_layout(nir_type_uint, r->module->address_bits);
   } else if (opcode == SpvOpConstant || opcode == SpvOpSpecConstant) {
      id(r, instr[2])->constant = instr[3];
   } else if (opcode == SpvOpFunction) {
      id(r, instr[2])->definition = instr;
   } else if (opcode == SpvOpName) {
      id(r, instr[1])->name = (const char *)&instr[2];
   } else if (opcode == SpvOpString) {
      read_string(r, (const char *)&instr[2]);
   } else if (opcode == SpvOpDecorate && instr[2] == SpvDecorationCPacked) {
      id(r, instr[1])->packed = true;
   } else if (opcode == SpvOpDecorate && instr[2] == SpvDecorationAlignment) {
      id(r, instr[1])->alignment = util_is_power_of_two_nonzero(instr[3]) ? instr[3] : 0;
   } else if (opcode == SpvOpGroupDecorate) {
      const struct id *group = id(r, instr[1]);
      for (unsigned i = 2; i < nc_spirv_length(instr); i++) {
         struct id *target = id(r, instr[i]);
         target->packed |= group->packed;
         target->alignment = MAX2(target->alignment, group->alignment);
      }
   }
}

static enum glsl_sampler_dim
image_dim(SpvDim dim)
{
   switch (dim) {
   case SpvDim1D:
      return GLSL_SAMPLER_DIM_1D;
   case SpvDim3D:
      return GLSL_SAMPLER_DIM_3D;
   case SpvDimBuffer:
      return GLSL_SAMPLER_DIM_BUF;
   default:
      return GLSL_SAMPLER_DIM_2D;
   }
}

/* A pointer to Function storage is how a struct is passed by value. */
static enum nc_arg_kind
pointer_kind(SpvStorageClass storage)
{
   switch (storage) {
   case SpvStorageClassFunction:
      return NC_ARG_VALUE;
   case SpvStorageClassUniformConstant:
      return NC_ARG_CONSTANT;
   case SpvStorageClassWorkgroup:
      return NC_ARG_LOCAL;
   default:
      return NC_ARG_GLOBAL;
   }
}

static struct nc_arg
read_arg(struct reader *r, const uint32_t *parameter)
{
   const struct id *self = id(r, parameter[2]), *type = id(r, parameter[1]);
   const uint32_t *instr = type->definition;
   const SpvOp opcode = instr ? nc_spirv_opcode(instr) : SpvOpNop;

   struct nc_arg arg = {.kind = NC_ARG_VALUE};
   snprintf(arg.name, sizeof(arg.name), "%s", self->name ? self->name : "");
   if (opcode == SpvOpTypeSampler) {
      arg.kind = NC_ARG_SAMPLER;
   } else if (opcode == SpvOpTypeImage) {
      arg.kind = NC_ARG_IMAGE;
      arg.image_dim = image_dim(instr[3]);
      arg.image_array = instr[5];
   } else {
      if (opcode == SpvOpTypePointer) {
         arg.kind = pointer_kind(instr[2]);
         type = id(r, instr[3]);
      }
      arg.size = type->layout.size;
      arg.align = MAX2(type->layout.align, self->alignment);
      arg.type = type->layout.type.scalar;
      arg.components = type->layout.type.components;
   }
   return arg;
}

/* A kernel's SPIR-V has no signed types, so take them from the source's spelling. */
static void
restore_signs(struct nc_interface *interface, const char *types)
{
   util_dynarray_foreach(&interface->args, struct nc_arg, arg) {
      struct nc_value_type type;
      const char *end = nc_parse_type(types, &type);
      if (end && strchr("*,", *end) && nir_alu_type_get_base_type(arg->type) == nir_type_uint &&
          type.scalar == (nir_type_int | nir_alu_type_get_type_size(arg->type)))
         arg->type = type.scalar;
      types = strchr(types, ',');
      if (!types++)
         return;
   }
}

static struct nc_interface *
read_signature(struct reader *r, const char *name, const uint32_t *function)
{
   struct nc_interface *interface = nc_interface_create(r->module, r->module->address_bits);
   for (const uint32_t *instr = function;
        nc_spirv_opcode(instr) != SpvOpLabel && nc_spirv_opcode(instr) != SpvOpFunctionEnd;
        instr += nc_spirv_length(instr)) {
      if (nc_spirv_opcode(instr) == SpvOpFunctionParameter)
         nc_append(&interface->args, struct nc_arg, read_arg(r, instr));
   }

   const struct hash_entry *types = _mesa_hash_table_search(r->arg_types, name);
   if (types)
      restore_signs(interface, types->data);
   return interface;
}

/* OpenCL forbids recursion, which the validator only checks for Vulkan. Working up from the
 * functions that call nothing leaves open calls in just those that lead to a cycle.
 */
static void
find_recursion(struct reader *r)
{
   struct util_dynarray functions = nc_array(r->scratch), pending = nc_array(r->scratch);
   nc_foreach_spirv_instr(instr, r->module->words, r->module->num_words) {
      if (nc_spirv_opcode(instr) == SpvOpFunction) {
         nc_append(&functions, struct id *, id(r, instr[2]));
      } else if (nc_spirv_opcode(instr) == SpvOpFunctionCall) {
         struct id *caller = util_dynarray_top(&functions, struct id *);
         nc_append(&id(r, instr[3])->callers, struct id *, caller);
         caller->open_calls++;
      }
   }

   util_dynarray_foreach(&functions, struct id *, function) {
      if (!(*function)->open_calls)
         nc_append(&pending, struct id *, *function);
   }
   while (pending.size) {
      const struct id *callee = util_dynarray_pop(&pending, struct id *);
      util_dynarray_foreach(&callee->callers, struct id *, caller) {
         if (!--(*caller)->open_calls)
            nc_append(&pending, struct id *, *caller);
      }
   }
}

/* MESA_SHADER_NONE for ray tracing. */
static mesa_shader_stage
stage_of(SpvExecutionModel model)
{
   switch (model) {
   case SpvExecutionModelVertex:
      return MESA_SHADER_VERTEX;
   case SpvExecutionModelTessellationControl:
      return MESA_SHADER_TESS_CTRL;
   case SpvExecutionModelTessellationEvaluation:
      return MESA_SHADER_TESS_EVAL;
   case SpvExecutionModelGeometry:
      return MESA_SHADER_GEOMETRY;
   case SpvExecutionModelFragment:
      return MESA_SHADER_FRAGMENT;
   case SpvExecutionModelTaskNV:
   case SpvExecutionModelTaskEXT:
      return MESA_SHADER_TASK;
   case SpvExecutionModelMeshNV:
   case SpvExecutionModelMeshEXT:
      return MESA_SHADER_MESH;
   case SpvExecutionModelGLCompute:
      return MESA_SHADER_COMPUTE;
   case SpvExecutionModelKernel:
      return MESA_SHADER_KERNEL;
   default:
      return MESA_SHADER_NONE;
   }
}

static bool
has_twin(const struct nc_module *module, const struct nc_entry *entry)
{
   util_dynarray_foreach(&module->entries, struct nc_entry, other) {
      if (other->stage == entry->stage && !strcmp(other->spirv_name, entry->spirv_name))
         return true;
   }
   return false;
}

static void
add_entry(struct reader *r, struct set *names, const uint32_t *instr)
{
   struct nc_module *module = r->module;
   const char *name = (const char *)&instr[3];
   struct nc_entry entry = {name, .stage = stage_of(instr[1]), .spirv_name = name,
                            .function = instr[2], .launches = nc_array(module)};

   const bool opencl = module->environment == NC_ENV_OPENCL;
   if (entry.stage == MESA_SHADER_NONE) {
      entry.skip = "it is a ray tracing shader, and those are not checked";
   } else if (opencl != (entry.stage == MESA_SHADER_KERNEL)) {
      entry.skip = ralloc_asprintf(module, "it is a %s shader in a module of kernels",
                                   nc_stage_name(entry.stage));
   } else if (id(r, instr[2])->open_calls) {
      entry.error = entry.skip =
         ralloc_asprintf(module, "%s: %.200s: it uses recursion, which OpenCL does not allow",
                         module->source ? module->source->path : "SPIR-V", entry.name);
   } else if (opencl) {
      entry.interface = read_signature(r, entry.name, id(r, instr[2])->definition);
   }

   /* Stages may share a name. A second entry point of one name and stage cannot be chosen. */
   if (!entry.skip && _mesa_set_search(names, name) && has_twin(module, &entry))
      entry.skip = "an earlier entry point has the same name";
   for (unsigned n = 2; _mesa_set_search(names, entry.name); n++)
      entry.name = ralloc_asprintf(module, "%s.%u", name, MAX2(n, names->entries + 1));
   _mesa_set_add(names, entry.name);
   nc_append(&module->entries, struct nc_entry, entry);
}

/* Compute comes first, so that it keeps its name. */
static void
add_entries(struct reader *r)
{
   struct set *names = _mesa_set_create(r->scratch, _mesa_hash_string, _mesa_key_string_equal);
   for (int wanted = 1; wanted >= 0; wanted--) {
      nc_foreach_spirv_instr(instr, r->module->words, r->module->num_words) {
         if (nc_spirv_opcode(instr) == SpvOpFunction)
            break;
         if (nc_spirv_opcode(instr) == SpvOpEntryPoint &&
             wanted ==
                (instr[1] == SpvExecutionModelKernel || instr[1] == SpvExecutionModelGLCompute))
            add_entry(r, names, instr);
      }
   }
}

void
nc_read_entries(struct nc_module *module)
{
   struct reader r = {.module = module, .scratch = ralloc_context(NULL)};
   r.ids = _mesa_hash_table_u64_create(r.scratch);
   r.arg_types = _mesa_string_hash_table_create(r.scratch);

   const bool opencl = nc_module_declares(module, SpvCapabilityKernel);
   module->environment = opencl ? NC_ENV_OPENCL : NC_ENV_VULKAN;
   module->address_bits = 64;
   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      if (!opencl)
         break;
      if (nc_spirv_opcode(instr) != SpvOpMemoryModel)
         read_instr(&r, instr);
      else if (instr[1] == SpvAddressingModelPhysical32)
         module->address_bits = 32;
      else if (instr[1] != SpvAddressingModelPhysical64)
         module->skip = "its kernels use logical addressing, which OpenCL does not allow";
   }

   if (opencl)
      find_recursion(&r);
   add_entries(&r);
   if (!module->entries.size)
      module->skip = "it has no entry point";
   ralloc_free(r.scratch);
}
