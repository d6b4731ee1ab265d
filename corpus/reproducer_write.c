/* SPDX-License-Identifier: MIT */

#include "corpus/reproducer_fields.h"

#include <ctype.h>

#include "ir/stage_names.h"
#include "ir/stages.h"

static void
write_line(FILE *out, const char *key, const char *value)
{
   fprintf(out, "# %s:%s", key, *value ? " " : "");
   for (; *value; value++)
      fputc(iscntrl((unsigned char)*value) ? ' ' : *value, out);
   fputc('\n', out);
}

static void
write_text(FILE *out, const char *key, const char *text)
{
   fprintf(out, "# %s:\n", key);
   for (const char *line = text; *line; line = next_line(line))
      fprintf(out, "%s%.*s\n", *line == '\n' ? "#" : INDENT, (int)strcspn(line, "\n"), line);
}

static void
write_metadata(FILE *out, const char *key, nir_metadata metadata)
{
   fprintf(out, "# %s:", key);
   nc_foreach_name(kind, metadata_names) {
      if (metadata & kind->value)
         fprintf(out, " %s", kind->name);
   }
   fputc('\n', out);
}

static void
write_stages(FILE *out, const char *key, unsigned stages)
{
   fprintf(out, "# %s:", key);
   u_foreach_bit(stage, stages)
      fprintf(out, " %s", nc_stage_extension(stage));
   fputc('\n', out);
}

/* A field that is zero is left out. */
static void
write_field(void *mem_ctx, FILE *out, const struct field *field, const void *member)
{
   const bool is_pointer = field->type == LINE || field->type == TEXT || field->type >= INTERFACE;
   const void *pointer = is_pointer ? *(const void *const *)member : NULL;
   if (field->type == LINE && pointer)
      write_line(out, field->key, pointer);
   else if (field->type == TEXT && pointer)
      write_text(out, field->key, pointer);
   else if (field->type == INTERFACE && pointer)
      write_text(out, field->key, nc_interface_write(mem_ctx, pointer));
   else if (field->type == LAUNCH && pointer)
      write_text(out, field->key, nc_launch_write(mem_ctx, pointer));
   else if (field->type == NUMBER && *(const uint32_t *)member)
      fprintf(out, "# %s: %u\n", field->key, *(const uint32_t *)member);
   else if (field->type == SECONDS && *(const double *)member > 0)
      fprintf(out, "# %s: %g\n", field->key, *(const double *)member);
   else if (field->type == FLAG && *(const bool *)member)
      fprintf(out, "# %s: yes\n", field->key);
   else if (field->type == METADATA && *(const nir_metadata *)member)
      write_metadata(out, field->key, *(const nir_metadata *)member);
   else if (field->type == STAGES && *(const unsigned *)member)
      write_stages(out, field->key, *(const unsigned *)member);
}

/* The last bindings hold for the stages after them too. */
static unsigned
count_values(void *mem_ctx, const struct field *field, const void *const *values)
{
   unsigned count = 1;
   while (field->per_stage && count < NC_MAX_STAGES && values[count])
      count++;
   while (field->type == INTERFACE && count > 1 &&
          !strcmp(nc_interface_write(mem_ctx, values[count - 1]),
                  nc_interface_write(mem_ctx, values[count - 2])))
      count--;
   return count;
}

static bool
has_several_stages(void *mem_ctx, const char *nir)
{
   return nir && nc_split_stages(mem_ctx, nir, (const char *[NC_MAX_STAGES]){0}) > 1;
}

/* `nir` may be a whole reproducer, whose fields and margins are then not written twice. */
static void
write_nir(FILE *out, const char *nir)
{
   bool blank_due = true, begun = false;
   for (const char *line = nir; *line; line = next_line(line)) {
      if (*line == '\n') {
         blank_due = true;
      } else if (*line != '#') {
         fprintf(out, "%s%.*s\n", blank_due ? "\n" : "", (int)strcspn(line, "\n"), line);
         blank_due = false;
         begun = true;
      }
   }
   if (begun)
      fputc('\n', out);
}

static char *
write_file(void *mem_ctx, const char *heading, const struct nc_reproducer *reproducer)
{
   void *scratch = ralloc_context(NULL);
   char *buffer;
   size_t size;
   FILE *out = open_memstream(&buffer, &size);
   const bool several = has_several_stages(scratch, reproducer->nir) ||
                        has_several_stages(scratch, reproducer->carrier.nir) ||
                        reproducer->carrier.spirv[1];
   fprintf(out, "%s%u\n", heading, several ? 2 : 1);
   for (unsigned i = 0; i < ARRAY_SIZE(fields); i++) {
      const char *member = (const char *)reproducer + fields[i].offset;
      const unsigned count = count_values(scratch, &fields[i], (const void *)member);
      for (unsigned stage = 0; stage < count; stage++)
         write_field(scratch, out, &fields[i], member + stage * sizeof(void *));
      if (fields[i].offset == offsetof(struct nc_reproducer, launch) && reproducer->nir)
         write_nir(out, reproducer->nir);
   }
   fclose(out);

   char *text = ralloc_strndup(mem_ctx, buffer, size - (buffer[size - 2] == '\n'));
   free(buffer);
   ralloc_free(scratch);
   return text;
}

char *
nc_reproducer_write(void *mem_ctx, const struct nc_reproducer *reproducer)
{
   return write_file(mem_ctx, HEADING, reproducer);
}

void
nc_reproducer_set_stages(void *mem_ctx, struct nc_reproducer *reproducer,
                         const struct nc_stage *list)
{
   reproducer->nir = nc_stages_write(mem_ctx, list);
   for (unsigned i = 0; i < NC_MAX_STAGES; i++)
      reproducer->interfaces[i] = list[i].interface;
}

char *
nc_bound_shader_write(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface)
{
   struct nc_stage list[NC_MAX_STAGES];
   struct nc_reproducer bound = {0};
   nc_list_stages(list, shader, interface);
   nc_reproducer_set_stages(NULL, &bound, list);
   char *text = write_file(mem_ctx, SHADER_HEADING, &bound);
   ralloc_free((char *)bound.nir);
   return text;
}
