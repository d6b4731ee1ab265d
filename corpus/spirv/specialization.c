/* SPDX-License-Identifier: MIT */

/* Finds a module's specialisation constants, and gives them values. */

#include "corpus/spirv/specialization.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "corpus/spirv/spirv.h"
#include "ir/interface/values.h"

#define BITS_PREFIX "bits:"

static bool
is_hexadecimal(const char *text)
{
   return text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
}

static bool
parse_magnitude(const char *text, uint64_t *number)
{
   char *end;
   errno = 0;
   *number = strtoull(text, &end, is_hexadecimal(text) ? 16 : 10);
   return isdigit((unsigned char)*text) && !*end && !errno;
}

/* A kernel's integers have no sign, and so take the values of both kinds. */
static bool
parse_integer(const char *text, nir_alu_type type, bool signless, uint64_t *bits)
{
   const unsigned size = nir_alu_type_get_type_size(type);
   const bool is_signed = nir_alu_type_get_base_type(type) == nir_type_int;
   const uint64_t sign_bit = BITFIELD64_BIT(size - 1);
   if (!parse_magnitude(text + (*text == '-'), bits))
      return false;
   if (*text != '-')
      return *bits <= (is_signed && !is_hexadecimal(text) ? sign_bit - 1 : BITFIELD64_MASK(size));

   const bool fits = *bits <= (is_signed || signless ? sign_bit : 0);
   *bits = -*bits & BITFIELD64_MASK(size);
   return fits;
}

static bool
parse_float(const char *text, unsigned size, uint64_t *bits)
{
   char *end;
   errno = 0;
   const double number = strtod(text, &end);
   const bool infinite = isinf(number) && !errno;
   const nir_const_value value = nir_const_value_for_float(number, size);
   *bits = nir_const_value_as_uint(value, size);
   return end != text && !*end && !isspace((unsigned char)*text) &&
          (infinite || !isinf(nir_const_value_as_float(value, size)));
}

static bool
parse_value(const char *text, nir_alu_type type, bool signless, uint64_t *bits)
{
   const unsigned size = nir_alu_type_get_type_size(type);
   if (nc_starts_with(text, BITS_PREFIX))
      return parse_magnitude(text + strlen(BITS_PREFIX), bits) && *bits <= BITFIELD64_MASK(size);

   switch (nir_alu_type_get_base_type(type)) {
   case nir_type_bool:
      *bits = !strcmp(text, "true") || !strcmp(text, "1");
      return *bits || !strcmp(text, "false") || !strcmp(text, "0");
   case nir_type_float:
      return parse_float(text, size, bits);
   case nir_type_invalid:
      return false;
   default:
      return parse_integer(text, type, signless, bits);
   }
}

char *
nc_spec_parse(void *mem_ctx, const char *id, const char *value, struct nc_spec *spec)
{
   uint64_t number;
   if (!parse_magnitude(id, &number) || number > UINT32_MAX)
      return ralloc_asprintf(mem_ctx, "'%.40s' is not the id of a specialisation constant", id);
   spec->id = number;
   spec->value = value;

   if (parse_value(value, nir_type_bool1, false, &number) ||
       parse_value(value, nir_type_float64, false, &number))
      return NULL;
   return ralloc_asprintf(mem_ctx, "'%.40s' is not a number, nor true or false", value);
}

static nir_alu_type
scalar_type(const uint32_t *instr)
{
   if (nc_spirv_opcode(instr) == SpvOpTypeBool)
      return nir_type_bool1;
   if (nc_spirv_opcode(instr) == SpvOpTypeInt)
      return (instr[3] ? nir_type_int : nir_type_uint) | instr[2];
   return (nc_spirv_length(instr) > 3 ? nir_type_invalid : nir_type_float) | instr[2];
}

static struct nc_spec_constant
read_constant(const struct nc_module *module, const uint32_t *instr, const uint32_t *type,
              uint32_t id)
{
   struct nc_spec_constant constant = {id, instr[2], instr - module->words, scalar_type(type),
                                       nc_spirv_opcode(instr) == SpvOpSpecConstantTrue};
   for (unsigned i = 3; i < nc_spirv_length(instr); i++)
      constant.bits |= (uint64_t)instr[i] << 32 * (i - 3);
   constant.bits &= BITFIELD64_MASK(nir_alu_type_get_type_size(constant.type));
   return constant;
}

struct util_dynarray
nc_spec_constants(void *mem_ctx, const struct nc_module *module)
{
   struct util_dynarray constants = nc_array(mem_ctx);

   /* From a type's <id> to its definition, and from a constant's to its SpecId decoration. */
   struct hash_table_u64 *found = _mesa_hash_table_u64_create(NULL);
   nc_foreach_spirv_instr(instr, module->words, module->num_words) {
      const SpvOp op = nc_spirv_opcode(instr);
      if (op == SpvOpFunction)
         break;
      if (op == SpvOpTypeBool ||
          ((op == SpvOpTypeInt || op == SpvOpTypeFloat) && instr[2] >= 8 && instr[2] <= 64 &&
           util_is_power_of_two_nonzero(instr[2])) ||
          (op == SpvOpDecorate && instr[2] == SpvDecorationSpecId)) {
         _mesa_hash_table_u64_insert(found, instr[1], (void *)instr);
      } else if (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant) {
         const uint32_t *type = _mesa_hash_table_u64_search(found, instr[1]);
         const uint32_t *decoration = _mesa_hash_table_u64_search(found, instr[2]);
         if (type && decoration)
            nc_append(&constants, struct nc_spec_constant,
                      read_constant(module, instr, type, decoration[3]));
      }
   }
   _mesa_hash_table_u64_destroy(found);
   return constants;
}

static void
write_constant(uint32_t *instr, const struct nc_spec_constant *constant)
{
   if (constant->type == nir_type_bool1) {
      instr[0] &= ~SpvOpCodeMask;
      instr[0] |= constant->bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
      return;
   }

   const uint64_t bits =
      nir_alu_type_get_base_type(constant->type) == nir_type_int
         ? (uint64_t)util_sign_extend(constant->bits, nir_alu_type_get_type_size(constant->type))
         : constant->bits;
   for (unsigned i = 3; i < nc_spirv_length(instr); i++)
      instr[i] = bits >> 32 * (i - 3);
}

struct nc_module *
nc_module_with_constants(void *mem_ctx, const struct nc_module *module,
                         const struct util_dynarray *constants)
{
   struct nc_module *copy = ralloc_memdup(mem_ctx, module, sizeof(*module));
   uint32_t *words = ralloc_memdup(copy, module->words, module->num_words * sizeof(*words));
   util_dynarray_foreach(constants, struct nc_spec_constant, constant)
      write_constant(words + constant->position, constant);
   copy->words = words;
   return copy;
}

char *
nc_spec_text(void *mem_ctx, const struct nc_spec_constant *constant)
{
   char text[NC_SCALAR_TEXT_SIZE];
   const nir_const_value value =
      nir_const_value_for_raw_uint(constant->bits, nir_alu_type_get_type_size(constant->type));
   if (constant->type == nir_type_bool1)
      snprintf(text, sizeof(text), "%s", constant->bits ? "true" : "false");
   else if (nir_alu_type_get_base_type(constant->type) == nir_type_invalid)
      snprintf(text, sizeof(text), BITS_PREFIX "0x%" PRIx64, constant->bits);
   else
      nc_format_scalar(text, constant->type, (const uint8_t *)&value);
   return ralloc_asprintf(mem_ctx, "%u=%s", constant->id, text);
}

static const char *
describe_type(void *mem_ctx, nir_alu_type type, bool signless)
{
   const unsigned size = nir_alu_type_get_type_size(type);
   switch (nir_alu_type_get_base_type(type)) {
   case nir_type_bool:
      return "a boolean";
   case nir_type_float:
      return ralloc_asprintf(mem_ctx, "a float of %u bits", size);
   case nir_type_int:
      return ralloc_asprintf(mem_ctx, "a signed integer of %u bits", size);
   case nir_type_uint:
      return ralloc_asprintf(mem_ctx, "an%s integer of %u bits", signless ? "" : " unsigned", size);
   default:
      return ralloc_asprintf(mem_ctx, "a float that must be given as " BITS_PREFIX "0x...");
   }
}

static bool
is_overridden(const struct util_dynarray *specs, const struct nc_spec *spec)
{
   util_dynarray_foreach(specs, struct nc_spec, other) {
      if (other > spec && other->id == spec->id)
         return true;
   }
   return false;
}

/* Returns NULL, or what is wrong. Appends what it has set to `settings`. */
static const char *
apply(struct nc_module *module, const struct nc_spec *spec, struct util_dynarray *constants,
      char **settings)
{
   const bool signless = module->environment == NC_ENV_OPENCL;
   const struct nc_spec_constant *set = NULL;
   util_dynarray_foreach(constants, struct nc_spec_constant, constant) {
      if (constant->id != spec->id)
         continue;
      if (!parse_value(spec->value, constant->type, signless, &constant->bits)) {
         return ralloc_asprintf(module, "specialisation constant %u is %s, and cannot be '%.40s'",
                                spec->id, describe_type(module, constant->type, signless),
                                spec->value);
      }
      set = constant;
   }

   if (set)
      ralloc_asprintf_append(settings, " %s", nc_spec_text(module, set));
   else if (spec->required)
      return ralloc_asprintf(module, "it has no specialisation constant %u", spec->id);
   return NULL;
}

void
nc_module_specialize(struct nc_module *module, const struct util_dynarray *specs)
{
   if (!module->words || module->error || !specs->size)
      return;

   const char *path = module->source->path;
   struct util_dynarray constants = nc_spec_constants(module, module);
   char *settings = ralloc_strdup(module, "");
   util_dynarray_foreach(specs, struct nc_spec, spec) {
      const char *error =
         is_overridden(specs, spec) ? NULL : apply(module, spec, &constants, &settings);
      if (error) {
         module->error = ralloc_asprintf(module, "%s: %s (%s)", path, error, spec->origin);
         return;
      }
   }
   if (!*settings)
      return;

   /* An error that the defaults have too may come from a constant that is still to be set. */
   const char *error_before = nc_spec_effect(module, module, NULL).error;
   struct nc_module *special = nc_module_with_constants(module, module, &constants);
   const char *error = nc_spec_effect(module, special, NULL).error;
   if (error && (!error_before || strcmp(error, error_before) != 0)) {
      module->error = ralloc_asprintf(module, "%s: with the specialisation constants%s, %s", path,
                                      settings, error);
   }
   module->words = special->words;
}
