/* SPDX-License-Identifier: MIT */

/* Reading the "property: value" lines before the declarations. */
#include "ir/stage_names.h"
#include "ir/text/read/reader.h"

#include "util/u_printf.h"

#include <ctype.h>

#define MAX_PRINTFS 65536

/* MESA_SHADER_NONE unless the name of a stage stands there. */
static mesa_shader_stage
stage_at(const char *text)
{
   char name[32] = "";
   uint32_t stage;
   sscanf(text, " %31[A-Z_]", name);
   return nc_enum_value(&nc_stage_names, name, &stage) ? (int8_t)stage : MESA_SHADER_NONE;
}

mesa_shader_stage
nc_text_stage(const char *text)
{
   for (const char *line = text; *line; line = strchrnul(line, '\n')) {
      line += strspn(line, " \t\n");
      if (nc_starts_with(line, "shader:") && stage_at(line + strlen("shader:")) != MESA_SHADER_NONE)
         return stage_at(line + strlen("shader:"));
   }
   return MESA_SHADER_COMPUTE;
}

/* The shader was made for its stage, on which its defaults and other properties depend. */
static void
read_stage(struct nc_reader *r)
{
   const struct nc_token name = nc_scan(r, "");
   const mesa_shader_stage stage = stage_at(name.text);
   if (stage == MESA_SHADER_NONE)
      nc_fail_at(r, name.where, "'%s' is not a stage that can be read", name.text);
   if (stage != r->shader->info.stage)
      nc_fail_at(r, name.where, "the stage is already given");
}

static void
read_format(struct nc_reader *r)
{
   nc_peek(r);
   const char *const where = r->at;
   const unsigned format = nc_read_integer(r, 32);
   if (format < 1 || format > NC_TEXT_FORMAT)
      nc_fail_at(r, where, "this is text format %u, and this nircheck reads up to format %u",
                 format, NC_TEXT_FORMAT);
   r->form = NC_EXACT;
}

/* Mesa prints these without quotes, whatever is in them. */
static const char *
read_title(struct nc_reader *r)
{
   size_t length;
   if (nc_peek(r) == '"' && r->form != NC_PRINTED)
      return ralloc_strdup(r->shader, nc_read_string(r, &length));

   length = strcspn(r->at, "\r\n");
   r->at += length;
   return ralloc_strndup(r->shader, r->at - length, length);
}

static void
read_workgroup_size(struct nc_reader *r)
{
   nc_read_field(r, nc_field_find(nc_shader_fields, "workgroup_size"), r->shader);
   if (nc_accept(r, "(variable)"))
      r->shader->info.workgroup_size_variable = true;
}

static void
read_constant_size(struct nc_reader *r)
{
   nir_shader *shader = r->shader;
   if (shader->constant_data)
      nc_fail_at(r, r->at, "the size of the constant data is already given");
   nc_count(r, &shader->constant_data_size, nc_read_integer(r, 32), NC_TEXT_MAX_BYTES,
            "bytes of constant data");
   if (shader->constant_data_size)
      shader->constant_data = rzalloc_size(shader, shader->constant_data_size);
}

static void
read_printf_count(struct nc_reader *r)
{
   nir_shader *shader = r->shader;
   if (shader->printf_info)
      nc_fail_at(r, r->at, "the number of printfs is already given");
   nc_count(r, &shader->printf_info_count, nc_read_integer(r, 32), MAX_PRINTFS, "printfs");

   shader->printf_info = rzalloc_array(shader, u_printf_info, shader->printf_info_count);
   for (unsigned i = 0; i < shader->printf_info_count; i++)
      shader->printf_info[i] =
         (u_printf_info){.strings = ralloc_strdup(shader, ""), .string_size = 1};
   if (r->form != NC_EXACT)
      shader->info.uses_printf = shader->printf_info_count;
}

static unsigned
read_subscript(struct nc_reader *r)
{
   const unsigned subscript = nc_read_integer(r, 32);
   nc_expect(r, "]");
   nc_expect(r, ":");
   return subscript;
}

static void
read_constant_data(struct nc_reader *r)
{
   for (unsigned offset = read_subscript(r); !nc_at_line_end(r); offset++, r->at += 2) {
      if (!isxdigit((unsigned char)r->at[0]) || !isxdigit((unsigned char)r->at[1]))
         nc_fail_expected(r, "a byte in hexadecimal");
      if (offset >= r->shader->constant_data_size)
         nc_fail_at(r, r->at, "this byte is past the %u that 'constants:' declares",
                    r->shader->constant_data_size);
      const char digits[] = {r->at[0], r->at[1], '\0'};
      ((uint8_t *)r->shader->constant_data)[offset] = strtoul(digits, NULL, 16);
   }
}

static void
read_printf(struct nc_reader *r)
{
   const char *const where = r->at;
   const unsigned index = read_subscript(r);
   if (index >= r->shader->printf_info_count)
      nc_fail_at(r, where, "'printfs:' declares only %u", r->shader->printf_info_count);

   size_t size;
   const char *strings = nc_read_string(r, &size);
   if (!size || strings[size - 1])
      size++;

   struct util_dynarray sizes = nc_array(r->shader);
   while (nc_accept(r, ",")) {
      const unsigned arg_size = nc_read_integer(r, 16);
      nc_append(&sizes, unsigned, arg_size);
   }

   r->shader->printf_info[index] = (u_printf_info){
      .num_args = util_dynarray_num_elements(&sizes, unsigned),
      .arg_sizes = sizes.data,
      .string_size = size,
      .strings = ralloc_memdup(r->shader, strings, size),
   };
}

static void
read_value(struct nc_reader *r, const struct nc_token *name)
{
   shader_info *info = &r->shader->info;
   const struct nc_field *field = nc_field_find(nc_shader_fields, name->text);
   if (!strcmp(name->text, "shader"))
      read_stage(r);
   else if (!strcmp(name->text, "text_format"))
      read_format(r);
   else if (!strcmp(name->text, "name"))
      info->name = read_title(r);
   else if (!strcmp(name->text, "label"))
      info->label = read_title(r);
   else if (!strcmp(name->text, "workgroup_size"))
      read_workgroup_size(r);
   else if (!strcmp(name->text, "constants"))
      read_constant_size(r);
   else if (!strcmp(name->text, "printfs"))
      read_printf_count(r);
   else if (!strcmp(name->text, "subgroup_size")) /* from older Mesas */
      nc_set_old_subgroup_size(info, nc_read_enum(r, &nc_subgroup_size_names),
                               r->form == NC_PRINTED);
   else if (!strcmp(name->text, "xfb_info"))
      nc_read_xfb_info(r);
   else if (!strcmp(name->text, "xfb_output"))
      nc_read_xfb_output(r);
   else if (field && field->applies && !field->applies(r->shader))
      nc_fail_at(r, name->where, "'%s' is not a property of a %s shader", name->text,
                 nc_stage_name(info->stage));
   else if (field && field->bits)
      nc_read_field(r, field, r->shader);
   else if (field || !strcmp(name->text, "source_sha1") || !strcmp(name->text, "stage"))
      r->at += strcspn(r->at, "\n"); /* only other Mesas have it */
   else
      nc_fail_at(r, name->where, "'%s' is not a property of a shader", name->text);
}

static bool
read_named_property(struct nc_reader *r)
{
   struct nc_token name =
      nc_accept(r, "ray queries") ? (struct nc_token){"ray_queries", r->at} : nc_scan(r, "");
   if (!nc_accept(r, ":")) {
      r->at = name.where;
      return false;
   }

   read_value(r, &name);
   return true;
}

bool
nc_read_property(struct nc_reader *r)
{
   if (nc_accept(r, "constant_data["))
      read_constant_data(r);
   else if (nc_accept(r, "printf["))
      read_printf(r);
   else if (r->form == NC_PRINTED && nc_accept(r, "Unhandled stage"))
      nc_read_integer(r, 32); /* Mesa prints this for a task shader. */
   else if (!read_named_property(r))
      return false;

   nc_end_line(r);
   return true;
}
