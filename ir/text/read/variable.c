/* SPDX-License-Identifier: MIT */

/* Reading decl_var, in Mesa's form and in ours:
 *
 *    decl_var ssbo INTERP_MODE_NONE restrict uint[] data (~0, 0, 2)
 *    decl_var ssbo uint[stride=4] data (location=-1, binding=2, access=restrict)
 */
#include "ir/text/builtin_types.h"
#include "ir/text/defaults.h"
#include "ir/text/read/reader.h"

#include <ctype.h>

/* Mesa's passes make names such as "(array[2])" and "a b", and it prints them as they are. */
static struct nc_text_name
read_name(struct nc_reader *r)
{
   struct nc_text_name name = nc_read_name(r, "", "a variable's name");
   while (r->form == NC_PRINTED && !nc_at_line_end(r) && *r->at != '(' && *r->at != '=') {
      const struct nc_text_name more = nc_read_name(r, "", "a variable's name");
      name.name = ralloc_asprintf(r, "%.200s %s", name.key, more.name ? more.name : "");
      name.key = ralloc_asprintf(r, "%.200s %s", name.key, more.key);
   }
   return name;
}

/* The first generic location past those of the other variables. */
static int
next_free_location(nir_shader *shader, nir_variable_mode mode)
{
   const mesa_shader_stage stage = shader->info.stage;
   int location = stage == MESA_SHADER_VERTEX && mode == nir_var_shader_in ? VERT_ATTRIB_GENERIC0
                  : stage == MESA_SHADER_FRAGMENT && mode == nir_var_shader_out ? FRAG_RESULT_DATA0
                                                                                : VARYING_SLOT_VAR0;
   nir_foreach_variable_with_modes(var, shader, mode) {
      const bool is_arrayed = glsl_type_is_array(var->type) && nir_is_arrayed_io(var, stage);
      const glsl_type *type = is_arrayed ? glsl_get_array_element(var->type) : var->type;
      if (var->data.location < VARYING_SLOT_MAX)
         location =
            MAX2(location, var->data.location + (int)glsl_count_attribute_slots(type, false));
   }
   return location;
}

/* Mesa prints no input or output that lacks a location, or shares its first component with another.
 * The "(mode type)" of its deref tells what it is. NULL if that is of another mode.
 */
static nir_variable *
declare_unprinted(struct nc_reader *r, const struct nc_text_name *name)
{
   const char *const start = r->at;
   uint32_t mode;
   nir_variable *var = NULL;
   if (nc_accept(r, "(") && nc_accept_enum(r, &nc_mode_names, &mode) &&
       (mode == nir_var_shader_in || mode == nir_var_shader_out)) {
      if (!nc_accept(r, "highp") && !nc_accept(r, "mediump"))
         nc_accept(r, "lowp");
      nc_count_object(r);
      const int location = next_free_location(r->shader, mode);
      var = nir_variable_create(r->shader, mode, nc_read_type(r), name->name);
      var->data.location = location;
      _mesa_hash_table_insert(r->variables, name->key, var);
   }
   r->at = start;
   return var;
}

nir_variable *
nc_read_variable_name(struct nc_reader *r)
{
   const struct nc_text_name name = read_name(r);
   nir_variable *var = r->scope ? nc_look_up(r->scope->variables, name.key) : NULL;
   if (!var)
      var = nc_look_up(r->variables, name.key);
   if (!var && r->form == NC_PRINTED)
      var = declare_unprinted(r, &name);
   if (!var)
      nc_fail_at(r, name.where, "there is no variable '%s'", name.key);
   return var;
}

static bool
accept_flag(struct nc_reader *r, nir_variable *var)
{
   const struct nc_token word = nc_scan(r, "");
   const struct nc_field *field = nc_field_find(nc_variable_fields, word.text);
   if (!field || !field->bits || nc_field_width(field) != 1) {
      r->at = word.where;
      return false;
   }
   nc_field_set(field, var, 0, 1);
   return true;
}

/* Whether the next word stands alone and is no known type. */
static bool
may_be_qualifier(struct nc_reader *r)
{
   const char *const start = r->at;
   const struct nc_token word = nc_scan(r, "-");
   const bool may_be = word.text[0] && (*r->at == ' ' || *r->at == '\t') &&
                       !nc_builtin_type(word.text) && !nc_look_up(r->structs, word.text);
   r->at = start;
   return may_be;
}

/* What Mesa prints between the mode and the type. */
static bool
accept_qualifier(struct nc_reader *r, nir_variable *var)
{
   uint32_t value;
   if (nc_accept_enum(r, &nc_interpolation_names, &value))
      var->data.interpolation = value;
   else if (nc_accept_enum(r, &nc_access_names, &value))
      var->data.access |= value;
   else if (nc_accept_enum(r, &nc_precision_names, &value))
      var->data.precision = value;
   else if (nc_accept_enum(r, &nc_format_names, &value))
      var->data.image.format = value;
   else
      return accept_flag(r, var);
   return true;
}

static void
read_qualifiers(struct nc_reader *r, nir_variable *var)
{
   uint32_t mode = 0;
   while (may_be_qualifier(r)) {
      if (!mode && nc_accept_enum(r, &nc_mode_names, &mode))
         continue;
      if (r->form == NC_EXACT || !accept_qualifier(r, var))
         break;
   }

   if (!mode)
      mode = r->scope ? nir_var_function_temp : nir_var_shader_temp;
   var->data.mode = mode;
   var->data.read_only |= nc_default_variable(mode).data.read_only;
}

/* Mesa's ".zw" after the location of an input or an output. */
static void
read_first_component(struct nc_reader *r, nir_variable *var)
{
   if (!nc_accept(r, "."))
      return;
   const char first = nc_scan(r, "").text[0];
   static const char letters[] = "xyzwabcd";
   var->data.location_frac = (strchrnul(letters, first) - letters) % 4;
}

/* Mesa's "(location, driver_location, binding)", or only a name such as "(SYSTEM_VALUE_...)" or
 * "(VARYING_SLOT_VAR0)", if it is there.
 */
static void
read_location(struct nc_reader *r, nir_variable *var)
{
   const char *const start = r->at;
   if (!nc_accept(r, "("))
      return;

   uint32_t location = UINT32_MAX;
   const bool is_number = isdigit((unsigned char)nc_peek(r)) || *r->at == '~';
   if (is_number) {
      location = nc_read_integer(r, 32);
   } else if (!nc_accept_enum(r, &nc_system_value_names, &location) &&
              !nc_accept_location(r, &location) && !nc_accept(r, "UNKNOWN")) {
      r->at = start;
      return;
   }

   var->data.location = location;
   read_first_component(r, var);
   if (is_number || nc_looking_at(r, ",")) {
      nc_expect(r, ",");
      var->data.driver_location = nc_read_integer(r, 32);
      nc_expect(r, ",");
      var->data.binding = nc_read_integer(r, 32);
   }
   nc_expect(r, ")");
   var->data.compact |= nc_accept(r, "compact");
}

static const glsl_type *
element_type(const glsl_type *type, unsigned index)
{
   return glsl_type_is_struct_or_ifc(type) ? glsl_get_struct_field(type, index)
                                           : glsl_get_array_element(type);
}

static nir_constant *
create_constant(struct nc_reader *r, const glsl_type *type)
{
   const bool is_vector = glsl_type_is_vector_or_scalar(type);
   if (!is_vector && !glsl_type_is_array_or_matrix(type) && !glsl_type_is_struct_or_ifc(type))
      nc_fail_at(r, r->at, "a %s cannot have an initialiser", glsl_get_type_name(type));

   const unsigned count = is_vector ? 0 : glsl_get_length(type);
   nc_count(r, &r->num_constants, count, NC_TEXT_MAX_CONSTANTS, "elements in initialisers");

   nir_constant *constant = rzalloc(r->shader, nir_constant);
   constant->num_elements = count;
   constant->elements = count ? ralloc_array(constant, nir_constant *, count) : NULL;
   return constant;
}

static nir_constant *
null_constant(struct nc_reader *r, const glsl_type *type)
{
   nir_constant *constant = create_constant(r, type);
   constant->is_null_constant = true;
   for (unsigned i = 0; i < constant->num_elements; i++)
      constant->elements[i] = null_constant(r, element_type(type, i));
   return constant;
}

/* Between braces, lines may break anywhere. */
static bool
accept_in_braces(struct nc_reader *r, const char *literal)
{
   nc_next_statement(r);
   return nc_accept(r, literal);
}

/* Mesa prints only the first component of a 64-bit integer vector, so the rest may be missing. */
static void
read_components(struct nc_reader *r, nir_constant *constant, const glsl_type *type)
{
   for (unsigned i = 0; i < glsl_get_vector_elements(type); i++) {
      if (i && !accept_in_braces(r, ","))
         break;
      nc_next_statement(r);
      constant->values[i] =
         nc_read_literal(r, glsl_get_bit_size(type), glsl_type_is_float_16_32_64(type));
   }
}

static nir_constant *
read_constant(struct nc_reader *r, const glsl_type *type)
{
   if (nc_accept(r, "null"))
      return null_constant(r, type);

   nir_constant *constant = create_constant(r, type);
   const bool is_vector = glsl_type_is_vector_or_scalar(type);
   const bool braced = nc_accept(r, "{");
   if (is_vector)
      read_components(r, constant, type);
   else if (!braced)
      nc_fail_expected(r, "'{' or 'null'");

   for (unsigned i = 0; i < constant->num_elements; i++) {
      if (i && !accept_in_braces(r, ","))
         nc_fail_expected(r, ralloc_asprintf(r, "%u elements for %s", constant->num_elements,
                                             glsl_get_type_name(type)));
      nc_next_statement(r);
      constant->elements[i] = read_constant(r, element_type(type, i));
   }

   if (braced && !accept_in_braces(r, "}"))
      nc_fail_expected(r, ralloc_asprintf(r, "'}' after all of %s", glsl_get_type_name(type)));
   return constant;
}

/* Mesa's "{ clamp, false, nearest }". */
static void
read_inline_sampler(struct nc_reader *r, nir_variable *var)
{
   nc_expect(r, "{");
   var->data.sampler.is_inline_sampler = true;
   var->data.sampler.addressing_mode = nc_read_enum(r, &nc_address_mode_names);
   nc_expect(r, ",");
   var->data.sampler.normalized_coordinates = nc_read_integer(r, 1);
   nc_expect(r, ",");
   var->data.sampler.filter_mode = nc_read_enum(r, &nc_filter_names);
   nc_expect(r, "}");
}

/* Values cannot be placed in members that are only guessed, so they are zeros. */
static nir_constant *
skip_initializer(struct nc_reader *r, const glsl_type *type)
{
   r->at += strcspn(r->at, "=\n");
   return null_constant(r, type);
}

static void
read_initializers(struct nc_reader *r, nir_variable *var)
{
   while (nc_accept(r, "=")) {
      if (nc_accept(r, "&"))
         var->pointer_initializer = nc_read_variable_name(r);
      else if (glsl_type_is_sampler(var->type))
         read_inline_sampler(r, var);
      else if (r->form == NC_PRINTED && !nc_members_are_known(r, var->type))
         var->constant_initializer = skip_initializer(r, var->type);
      else if (!nc_looking_at(r, "null") && !nc_members_are_known(r, var->type))
         nc_fail_at(r, r->at, "declare %s above: struct NAME { TYPE MEMBER; ... }",
                    glsl_get_type_name(glsl_without_array(var->type)));
      else
         var->constant_initializer = read_constant(r, var->type);
   }
}

/* nir_validate would name no instruction for these, and so the error no line. */
static void
check_mode(struct nc_reader *r, const nir_variable *var, const char *where)
{
   if (util_bitcount(var->data.mode) != 1)
      nc_fail_at(r, where, "a variable has exactly one mode");
   if (var->data.mode == nir_var_function_temp && !r->scope)
      nc_fail_at(r, where, "a function_temp variable belongs inside an impl");
   if (var->data.mode == nir_var_image && !glsl_type_is_image(glsl_without_array(var->type)))
      nc_fail_at(r, where, "an image variable needs an image type");
}

static nir_variable *
add_variable(struct nc_reader *r, const nir_variable *read, const struct nc_text_name *name)
{
   const bool is_local = read->data.mode == nir_var_function_temp;
   struct hash_table *names = is_local ? r->scope->variables : r->variables;
   if (nc_look_up(names, name->key))
      nc_fail_at(r, name->where, "there is already a variable '%s'", name->key);

   nir_variable *var = is_local
                          ? nir_local_variable_create(r->scope->impl, read->type, name->name)
                          : nir_variable_create(r->shader, read->data.mode, read->type, name->name);
   memcpy(&var->data, &read->data, sizeof(var->data));
   var->interface_type = read->interface_type;
   var->constant_initializer = read->constant_initializer;
   var->pointer_initializer = read->pointer_initializer;
   _mesa_hash_table_insert(names, name->key, var);
   return var;
}

/* The lines after a uniform that holds GL's state: the tokens of each slot. */
static void
read_state_slots(struct nc_reader *r, nir_variable *var)
{
   unsigned count = 0;
   while (nc_next_statement(r) && nc_accept(r, "decl_state")) {
      nc_count(r, &count, 1, NC_TEXT_MAX_MEMBERS, "slots of state");
      var->state_slots = reralloc(r->shader, var->state_slots, nir_state_slot, count);
      var->num_state_slots = count;
      for (unsigned t = 0; t < STATE_LENGTH; t++)
         var->state_slots[count - 1].tokens[t] = nc_read_integer(r, 16);
      nc_end_line(r);
   }
}

/* The lines after a block of inputs or outputs that has not been split yet. */
static void
read_members(struct nc_reader *r, nir_variable *var)
{
   const char *const where = r->at;
   struct util_dynarray members = nc_array(r->shader);
   unsigned count = 0;
   while (nc_next_statement(r) && nc_accept(r, "decl_member")) {
      nc_count(r, &count, 1, NC_TEXT_MAX_MEMBERS, "members in a struct");
      nir_variable member = nc_default_variable(nc_read_enum(r, &nc_mode_names));
      member.type = var->type;
      read_location(r, &member);
      nc_read_attributes(r, nc_variable_fields, &member, NULL, NULL);
      memcpy(util_dynarray_grow(&members, struct nir_variable_data, 1), &member.data,
             sizeof(member.data));
      nc_end_line(r);
   }

   const glsl_type *block = glsl_without_array(var->type);
   if (count && (!glsl_type_is_struct_or_ifc(block) || glsl_get_length(block) != count))
      nc_fail_at(r, where, "there must be one decl_member for each member of the variable's type");
   var->num_members = count;
   var->members = members.data;
}

void
nc_read_variable(struct nc_reader *r)
{
   nc_count_object(r);
   nc_peek(r);
   const char *const where = r->at;

   nir_variable var = nc_default_variable(nir_var_shader_temp);
   read_qualifiers(r, &var);
   var.type = nc_lay_out(r, nc_read_type(r), var.data.mode);
   check_mode(r, &var, where);
   const struct nc_text_name name = read_name(r);

   if (r->form == NC_TYPED && (var.data.mode & (nir_var_uniform | nir_var_image)))
      var.data.location = r->next_location++;
   read_location(r, &var);
   nc_read_attributes(r, nc_variable_fields, &var, "interface_type", &var.interface_type);

   const glsl_type *block = glsl_without_array(var.type);
   if (r->form != NC_EXACT && !var.interface_type && glsl_type_is_struct_or_ifc(block) &&
       (var.data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo | nir_var_mem_push_const)))
      var.interface_type = block;

   read_initializers(r, &var);
   nir_variable *added = add_variable(r, &var, &name);
   nc_end_line(r);
   read_state_slots(r, added);
   read_members(r, added);
}
