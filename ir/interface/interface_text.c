/* SPDX-License-Identifier: MIT */

/* The interface as text. A setting that is zero is left out:
 *
 *    map address_bits=64 subgroup_size=32
 *    arg 0 global name=out size=16 align=16 type=uint4
 *    bind arg 0 to variable
 *    bind system_value BASE_GLOBAL_INVOCATION_ID to input offset=32 bits=64 components=3
 *
 * System values go by name, since their numbers change from one Mesa to the next.
 */

#include "ir/interface/interface.h"

#include <ctype.h>

#include "ir/interface/amd.h"
#include "ir/interface/values.h"

#define SYSTEM_VALUE_PREFIX "SYSTEM_VALUE_"

static const struct nc_enum_name kinds[] = {
   NC_NAME("value", NC_ARG_VALUE),
   NC_NAME("global", NC_ARG_GLOBAL),
   NC_NAME("constant", NC_ARG_CONSTANT),
   NC_NAME("local", NC_ARG_LOCAL),
   NC_NAME("image", NC_ARG_IMAGE),
   NC_NAME("sampler", NC_ARG_SAMPLER),
   NC_NAME("stage_input", NC_ARG_STAGE_INPUT),
   {0},
};

static const struct nc_enum_name dims[] = {
   NC_NAME("1d", GLSL_SAMPLER_DIM_1D),
   NC_NAME("2d", GLSL_SAMPLER_DIM_2D),
   NC_NAME("3d", GLSL_SAMPLER_DIM_3D),
   NC_NAME("cube", GLSL_SAMPLER_DIM_CUBE),
   NC_NAME("rect", GLSL_SAMPLER_DIM_RECT),
   NC_NAME("buffer", GLSL_SAMPLER_DIM_BUF),
   NC_NAME("ms", GLSL_SAMPLER_DIM_MS),
   NC_NAME("external", GLSL_SAMPLER_DIM_EXTERNAL),
   NC_NAME("subpass", GLSL_SAMPLER_DIM_SUBPASS),
   NC_NAME("subpass_ms", GLSL_SAMPLER_DIM_SUBPASS_MS),
   {0},
};

static const struct nc_enum_name resources[] = {
   NC_NAME("arg", NC_RESOURCE_ARG),
   NC_NAME("arg_size", NC_RESOURCE_ARG_SIZE),
   NC_NAME("system_value", NC_RESOURCE_SYSTEM_VALUE),
   NC_NAME("constant_data", NC_RESOURCE_CONSTANT_DATA),
   NC_NAME("printf_buffer", NC_RESOURCE_PRINTF_BUFFER),
   NC_NAME("image_formats", NC_RESOURCE_IMAGE_FORMATS),
   NC_NAME("image_orders", NC_RESOURCE_IMAGE_ORDERS),
   NC_NAME("inline_sampler", NC_RESOURCE_INLINE_SAMPLER),
   NC_NAME("input_block", NC_RESOURCE_INPUT_BLOCK),
   NC_NAME("ubo_range", NC_RESOURCE_UBO_RANGE),
   NC_NAME("image_size", NC_RESOURCE_IMAGE_SIZE),
   NC_NAME("number", NC_RESOURCE_NUMBER),
   {0},
};

static const struct nc_enum_name locations[] = {
   NC_NAME("variable", NC_LOCATION_VARIABLE),
   NC_NAME("input", NC_LOCATION_INPUT),
   NC_NAME("ubo", NC_LOCATION_UBO),
   NC_NAME("ubo_bytes", NC_LOCATION_UBO_BYTES),
   NC_NAME("ssbo", NC_LOCATION_SSBO),
   NC_NAME("image", NC_LOCATION_IMAGE),
   NC_NAME("texture", NC_LOCATION_TEXTURE),
   NC_NAME("sampler", NC_LOCATION_SAMPLER),
   NC_NAME("descriptor", NC_LOCATION_DESCRIPTOR),
   NC_NAME("driver_bytes", NC_LOCATION_DRIVER_BYTES),
   NC_NAME("attribute", NC_LOCATION_ATTRIBUTE),
   NC_NAME("varying", NC_LOCATION_VARYING),
   NC_NAME("payload", NC_LOCATION_PAYLOAD),
   NC_NAME("name", NC_LOCATION_NAME),
   NC_NAME("counters", NC_LOCATION_COUNTERS),
   {0},
};

/* NULL for one that Mesa has no name for. */
static const char *
system_value_name(unsigned value)
{
   const char *name = gl_system_value_name(value);
   const size_t prefix = strlen(SYSTEM_VALUE_PREFIX);
   return strncmp(name, SYSTEM_VALUE_PREFIX, prefix) ? NULL : name + prefix;
}

static bool
is_of_arg(enum nc_resource resource)
{
   return resource == NC_RESOURCE_ARG || resource == NC_RESOURCE_ARG_SIZE ||
          resource == NC_RESOURCE_IMAGE_SIZE;
}

static void
write_setting(char **text, const char *key, uint32_t value)
{
   if (value)
      ralloc_asprintf_append(text, " %s=%u", key, value);
}

static void
write_arg(char **text, void *scratch, unsigned index, const struct nc_arg *arg)
{
   ralloc_asprintf_append(text, "arg %u %s", index, nc_name_of(kinds, arg->kind));
   if (arg->name[0]) {
      char *name = ralloc_strndup(scratch, arg->name, sizeof(arg->name) - 1);
      for (char *c = name; *c; c++) {
         if (!isalnum((unsigned char)*c) && !strchr(".[]", *c))
            *c = '_';
      }
      ralloc_asprintf_append(text, " name=%s", name);
   }
   write_setting(text, "size", arg->size);
   write_setting(text, "align", arg->align);

   const char *type = nc_type_name(scratch, (struct nc_value_type){arg->type, arg->components});
   if (type)
      ralloc_asprintf_append(text, " type=%s", type);
   if (arg->kind == NC_ARG_IMAGE) {
      const char *dim = nc_name_of(dims, arg->image_dim);
      ralloc_asprintf_append(text, " dim=%s%s", dim ? dim : "2d", arg->image_array ? " array" : "");
   }
   const char *format = nc_format_image_format(scratch, arg->image_order, arg->image_channel_type);
   ralloc_strcat(text, format);
   write_setting(text, "raw_bits", arg->raw_channel_bits);
   for (unsigned i = 0; i < arg->num_addresses; i++)
      ralloc_asprintf_append(text, " address_at=%u", arg->address_offsets[i]);
   ralloc_strcat(text, "\n");
}

static void
write_row(char **text, void *scratch, const struct nc_binding *row)
{
   ralloc_asprintf_append(text, "bind %s", nc_name_of(resources, row->resource));
   if (row->resource == NC_RESOURCE_SYSTEM_VALUE && system_value_name(row->index))
      ralloc_asprintf_append(text, " %s", system_value_name(row->index));
   else if (row->resource == NC_RESOURCE_INLINE_SAMPLER)
      ralloc_asprintf_append(text, " %s", nc_format_sampler(scratch, row->index));
   else if (row->index || is_of_arg(row->resource) || row->resource == NC_RESOURCE_SYSTEM_VALUE ||
            row->resource == NC_RESOURCE_UBO_RANGE)
      ralloc_asprintf_append(text, " %u", row->index);

   ralloc_asprintf_append(text, " to %s", nc_name_of(locations, row->location));
   write_setting(text, "set", row->set);
   if (row->slot ||
       (row->location != NC_LOCATION_INPUT && row->location != NC_LOCATION_DRIVER_BYTES))
      ralloc_asprintf_append(text, " slot=%u", row->slot);
   write_setting(text, "offset", row->offset);
   write_setting(text, "start", row->start);
   write_setting(text, "size", row->size);
   write_setting(text, "bits", row->bit_size);
   write_setting(text, "components", row->components);
   ralloc_strcat(text, "\n");
}

static const char *const api_sizes[] = {"api_size_x", "api_size_y", "api_size_z"};

char *
nc_interface_write(void *mem_ctx, const struct nc_interface *interface)
{
   void *scratch = ralloc_context(NULL);
   char *text = ralloc_asprintf(mem_ctx, "map address_bits=%u", interface->address_bits);
   write_setting(&text, "subgroup_size", interface->subgroup_size);
   write_setting(&text, "ssbo_size_shift", interface->quirks.ssbo_size_shift);
   write_setting(&text, "uniform_unit", interface->quirks.uniform_unit);
   write_setting(&text, "implicit_layout", interface->quirks.implicit_layout);
   for (unsigned i = 0; i < 3; i++)
      write_setting(&text, api_sizes[i], interface->quirks.api_workgroup_size[i]);
   ralloc_strcat(&text, interface->quirks.counters_by_index ? " counters_by_index" : "");
   ralloc_strcat(&text, interface->quirks.ubo_base_is_slot ? " ubo_base_is_slot" : "");
   ralloc_strcat(&text, interface->quirks.dual_slot_attributes ? " dual_slot_attributes" : "");
   ralloc_strcat(&text, interface->generic_pointers ? " generic_pointers\n" : "\n");

   unsigned index = 0;
   util_dynarray_foreach(&interface->args, struct nc_arg, arg)
      write_arg(&text, scratch, index++, arg);
   util_dynarray_foreach(&interface->rows, struct nc_binding, row)
      write_row(&text, scratch, row);
   nc_amd_write(&text, interface);
   ralloc_free(scratch);
   return text;
}

static uint32_t
scan_power_of_two(struct nc_scanner *s, const char *what, uint32_t min, uint32_t max)
{
   const uint32_t number = nc_scan_number(s, what, min, max);
   if (!util_is_power_of_two_or_zero(number))
      nc_scan_fail(s, "%s must be a power of two", what);
   return number;
}

static bool
read_api_size(struct nc_scanner *s, struct nc_quirks *quirks)
{
   for (unsigned i = 0; i < 3; i++) {
      if (nc_scan_accept(s, api_sizes[i])) {
         quirks->api_workgroup_size[i] = nc_scan_number(s, api_sizes[i], 1, UINT16_MAX);
         return true;
      }
   }
   return false;
}

static void
read_map(struct nc_scanner *s, struct nc_interface *interface)
{
   for (;;) {
      if (nc_scan_accept(s, "address_bits"))
         interface->address_bits = scan_power_of_two(s, "address_bits", 32, 64);
      else if (nc_scan_accept(s, "subgroup_size"))
         interface->subgroup_size = scan_power_of_two(s, "subgroup_size", 1, 128);
      else if (nc_scan_accept(s, "ssbo_size_shift"))
         interface->quirks.ssbo_size_shift = nc_scan_number(s, "ssbo_size_shift", 0, 4);
      else if (nc_scan_accept(s, "uniform_unit"))
         interface->quirks.uniform_unit = scan_power_of_two(s, "uniform_unit", 4, 16);
      else if (nc_scan_accept(s, "implicit_layout"))
         interface->quirks.implicit_layout = nc_scan_number(s, "implicit_layout", 140, 430);
      else if (nc_scan_accept(s, "counters_by_index"))
         interface->quirks.counters_by_index = true;
      else if (nc_scan_accept(s, "ubo_base_is_slot"))
         interface->quirks.ubo_base_is_slot = true;
      else if (nc_scan_accept(s, "dual_slot_attributes"))
         interface->quirks.dual_slot_attributes = true;
      else if (nc_scan_accept(s, "generic_pointers"))
         interface->generic_pointers = true;
      else if (!read_api_size(s, &interface->quirks))
         return;
   }
}

static bool
read_arg_setting(struct nc_scanner *s, struct nc_arg *arg)
{
   if (nc_scan_accept(s, "name")) {
      snprintf(arg->name, sizeof(arg->name), "%s", nc_scan_word(s, "the name"));
   } else if (nc_scan_accept(s, "size")) {
      arg->size = nc_scan_number(s, "size", 0, UINT32_MAX);
   } else if (nc_scan_accept(s, "align")) {
      arg->align = scan_power_of_two(s, "align", 0, UINT32_MAX);
   } else if (nc_scan_accept(s, "type")) {
      const struct nc_value_type type = nc_scan_type(s);
      arg->type = type.scalar;
      arg->components = type.components;
   } else if (nc_scan_accept(s, "dim")) {
      arg->image_dim = nc_scan_name(s, "dim", dims);
   } else if (nc_scan_accept(s, "format")) {
      nc_scan_image_format(s, &arg->image_order, &arg->image_channel_type);
   } else if (nc_scan_accept(s, "raw_bits")) {
      arg->raw_channel_bits = scan_power_of_two(s, "raw_bits", 8, 32);
   } else if (nc_scan_accept(s, "array")) {
      arg->image_array = true;
   } else if (arg->num_addresses < ARRAY_SIZE(arg->address_offsets) &&
              nc_scan_accept(s, "address_at")) {
      arg->address_offsets[arg->num_addresses++] = nc_scan_number(s, "address_at", 0, INT32_MAX);
   } else {
      return false;
   }
   return true;
}

static void
read_arg(struct nc_scanner *s, struct nc_interface *interface)
{
   const unsigned count = nc_num_args(interface);
   if (nc_scan_number(s, "the argument's index", 0, NC_MAX_ARGS - 1) != count)
      nc_scan_fail(s, "argument %u must come next", count);

   struct nc_arg arg = {.kind = nc_scan_name(s, "the argument's kind", kinds)};
   while (read_arg_setting(s, &arg))
      continue;
   nc_append(&interface->args, struct nc_arg, arg);
}

static uint32_t
read_system_value(struct nc_scanner *s)
{
   for (unsigned i = 0; i < SYSTEM_VALUE_MAX; i++) {
      if (system_value_name(i) && nc_scan_accept(s, system_value_name(i)))
         return i;
   }
   if (!nc_scan_at_end(s) && !isdigit((unsigned char)*s->rest))
      nc_scan_fail(s, "unknown system value '%.60s'", nc_scan_word(s, ""));
   return nc_scan_number(s, "the system value", 0, SYSTEM_VALUE_MAX - 1);
}

static uint32_t
read_index(struct nc_scanner *s, const struct nc_interface *interface, enum nc_resource resource)
{
   if (resource == NC_RESOURCE_SYSTEM_VALUE)
      return read_system_value(s);
   if (resource == NC_RESOURCE_INLINE_SAMPLER)
      return nc_scan_sampler(s);

   const bool of_arg = is_of_arg(resource);
   if (!of_arg && (nc_scan_at_end(s) || !isdigit((unsigned char)*s->rest)))
      return 0;
   const uint32_t index = nc_scan_number(s, "the index", 0, UINT32_MAX);
   if (of_arg && index >= nc_num_args(interface))
      nc_scan_fail(s, "there is no argument %u", index);
   return index;
}

static void
read_row(struct nc_scanner *s, struct nc_interface *interface)
{
   struct nc_binding row = {.resource = nc_scan_name(s, "what to bind", resources)};
   row.index = read_index(s, interface, row.resource);
   if (!nc_scan_accept(s, "to"))
      nc_scan_fail(s, "'to' is missing");
   row.location = nc_scan_name(s, "the home", locations);

   for (;;) {
      if (nc_scan_accept(s, "set"))
         row.set = nc_scan_number(s, "set", 0, UINT32_MAX);
      else if (nc_scan_accept(s, "slot"))
         row.slot = nc_scan_number(s, "slot", 0, UINT32_MAX);
      else if (nc_scan_accept(s, "offset"))
         row.offset = nc_scan_number(s, "offset", 0, 1 << 24);
      else if (nc_scan_accept(s, "start"))
         row.start = nc_scan_number(s, "start", 0, UINT32_MAX);
      else if (nc_scan_accept(s, "size"))
         row.size = nc_scan_number(s, "size", 0, 1 << 24);
      else if (nc_scan_accept(s, "bits"))
         row.bit_size = scan_power_of_two(s, "bits", 1, 64);
      else if (nc_scan_accept(s, "components"))
         row.components = nc_scan_number(s, "components", 1, NIR_MAX_VEC_COMPONENTS);
      else
         break;
   }

   if (util_dynarray_num_elements(&interface->rows, struct nc_binding) == 8 * NC_MAX_ARGS)
      nc_scan_fail(s, "more than %u rows", 8 * NC_MAX_ARGS);
   nc_bind(interface, row);
}

struct nc_interface *
nc_interface_read(void *mem_ctx, const char *text, unsigned first_line, char **error)
{
   struct nc_interface *interface = nc_interface_create(mem_ctx, 64);
   struct nc_scanner s = nc_scanner(ralloc_context(NULL), text, first_line);
   while (nc_scan_line(&s)) {
      if (nc_scan_accept(&s, "map"))
         read_map(&s, interface);
      else if (nc_scan_accept(&s, "arg"))
         read_arg(&s, interface);
      else if (nc_scan_accept(&s, "bind"))
         read_row(&s, interface);
      else if (nc_scan_accept(&s, "amd"))
         nc_amd_read(&s, interface);
      else
         nc_scan_fail(&s, "expected map, arg or bind, not '%.40s'", nc_scan_word(&s, ""));
   }

   if (s.error) {
      *error = ralloc_strdup(mem_ctx, s.error);
      ralloc_free(interface);
      interface = NULL;
   }
   ralloc_free(s.mem_ctx);
   return interface;
}
