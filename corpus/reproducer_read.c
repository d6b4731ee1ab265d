/* SPDX-License-Identifier: MIT */

#include "corpus/reproducer_fields.h"

#include <ctype.h>

#include "ir/stage_names.h"

/* Past white space and the "//" comments in which a test may have its RUN lines. */
static const char *
skip_space(const char *text)
{
   for (text += strspn(text, " \t\r\n"); nc_starts_with(text, "//");
        text += strspn(text, " \t\r\n"))
      text = next_line(text);
   return text;
}

bool
nc_is_reproducer(const char *text)
{
   return nc_starts_with(skip_space(text), HEADING);
}

bool
nc_is_bound_shader(const char *text)
{
   return nc_starts_with(skip_space(text), SHADER_HEADING);
}

struct reader {
   struct nc_reproducer *reproducer;
   const char *line;
   unsigned number; /* of `line` */
   unsigned version;
   uint8_t seen[ARRAY_SIZE(fields)]; /* how often */
   char *error;
};

static void
advance(struct reader *reader)
{
   reader->line = next_line(reader->line);
   reader->number++;
}

static void PRINTFLIKE(2, 3) refuse(struct reader *reader, const char *format, ...)
{
   va_list args;
   va_start(args, format);
   reader->error = ralloc_asprintf(reader->reproducer, "%u: ", reader->number);
   ralloc_vasprintf_append(&reader->error, format, args);
   va_end(args);
}

static char *
rest_of_line(void *mem_ctx, const char *from)
{
   from += strspn(from, " \t");
   size_t length = strcspn(from, "\n");
   while (length && isspace((unsigned char)from[length - 1]))
      length--;
   return ralloc_strndup(mem_ctx, from, length);
}

static bool
is_blank(const char *line)
{
   return strchr("\n", line[strspn(line, " \t\r")]);
}

static bool
continues_text(const char *line)
{
   return *line && (nc_starts_with(line, INDENT) || is_blank(line + (*line == '#')));
}

/* Leaves the reader on the text's last line. */
static char *
read_text(struct reader *reader)
{
   const char *end = next_line(reader->line);
   while (continues_text(end))
      end = next_line(end);

   char *text = ralloc_size(reader->reproducer, end - reader->line + 2), *to = text;
   char *last_content = text;
   while (next_line(reader->line) < end) {
      advance(reader);
      if (nc_starts_with(reader->line, INDENT)) {
         const char *from = reader->line + strlen(INDENT);
         to = mempcpy(to, from, strcspn(from, "\n"));
         last_content = to + 1;
      }
      *to++ = '\n';
   }
   *last_content = '\0';
   return text;
}

static nir_metadata
read_metadata(struct reader *reader, char *words)
{
   unsigned metadata = 0;
   for (const char *word; (word = strtok_r(words, " \t,", &words));) {
      const struct nc_enum_name *kind = nc_find_name(metadata_names, word);
      if (kind)
         metadata |= kind->value;
      else
         refuse(reader, "there is no metadata called '%.40s'", word);
   }
   return metadata;
}

static unsigned
read_stages(struct reader *reader, char *words)
{
   unsigned stages = 0;
   for (const char *word; (word = strtok_r(words, " \t,", &words));) {
      const mesa_shader_stage stage = nc_stage_with_extension(word, strlen(word));
      if (stage != MESA_SHADER_NONE)
         stages |= BITFIELD_BIT(stage);
      else
         refuse(reader, "there is no stage called '%.40s'", word);
   }
   return stages;
}

static double
read_number(struct reader *reader, const struct field *field, const char *value)
{
   char *end;
   const double number = strtod(value, &end);
   if (*value && !*end && number >= 0 && number <= UINT32_MAX &&
       (field->type == SECONDS || number == floor(number)))
      return number;
   refuse(reader, "%s must be a number, not '%.40s'", field->key, value);
   return 0;
}

static void
read_field(struct reader *reader, const struct field *field, char *value)
{
   void *owner = reader->reproducer,
        *member = (char *)owner + field->offset + reader->seen[field - fields] * sizeof(void *);
   const unsigned first_line = reader->number + 1;
   switch (field->type) {
   case LINE:
      *(const char **)member = value;
      break;
   case TEXT:
      *(const char **)member = read_text(reader);
      break;
   case NUMBER:
      *(uint32_t *)member = read_number(reader, field, value);
      break;
   case SECONDS:
      *(double *)member = read_number(reader, field, value);
      break;
   case FLAG:
      *(bool *)member = !strcmp(value, "yes");
      if (!*(bool *)member && strcmp(value, "no") != 0)
         refuse(reader, "%s must be yes or no, not '%.40s'", field->key, value);
      break;
   case METADATA:
      *(nir_metadata *)member = read_metadata(reader, value);
      break;
   case STAGES:
      *(unsigned *)member = read_stages(reader, value);
      break;
   case INTERFACE:
      *(void **)member = nc_interface_read(owner, read_text(reader), first_line, &reader->error);
      break;
   case LAUNCH:
      *(void **)member = nc_launch_read(owner, read_text(reader), first_line, &reader->error);
      break;
   }
}

static void
read_comment(struct reader *reader)
{
   for (unsigned i = 0; nc_starts_with(reader->line, "# ") && i < ARRAY_SIZE(fields); i++) {
      const char *key = reader->line + strlen("# ");
      const size_t length = strlen(fields[i].key);
      if (!nc_starts_with(key, fields[i].key) || key[length] != ':')
         continue;

      if (reader->seen[i] && (!fields[i].per_stage || reader->version < 2))
         refuse(reader, "%s is given twice", fields[i].key);
      else if (reader->seen[i] == NC_MAX_STAGES)
         refuse(reader, "%s is given for more stages than there are", fields[i].key);
      else
         read_field(reader, &fields[i], rest_of_line(reader->reproducer, key + length + 1));
      reader->seen[i]++;
      return;
   }
}

static void
read_heading(struct reader *reader, const char *heading)
{
   const char *start = skip_space(reader->line);
   while (*reader->line && next_line(reader->line) <= start)
      advance(reader);
   if (!nc_starts_with(skip_space(reader->line), heading)) {
      refuse(reader, "not a reproducer: it does not start with '%sN'", heading);
      return;
   }

   const char *version =
      rest_of_line(reader->reproducer, skip_space(reader->line) + strlen(heading));
   char *end;
   const unsigned long number = strtoul(version, &end, 10);
   reader->version = number;
   if (!number || number > NC_REPRODUCER_VERSION || *end) {
      refuse(reader, "the file is of version %.20s, and this nircheck reads up to version %u",
             version, NC_REPRODUCER_VERSION);
   }
}

bool
nc_is_signature(const char *text)
{
   const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
   return *text && *text != '.' && !text[strspn(text, allowed)];
}

static const char *
what_is_amiss(const struct nc_reproducer *reproducer)
{
   const struct nc_carrier *carrier = &reproducer->carrier;
   if (!reproducer->signature || !reproducer->target || !reproducer->step)
      return "a reproducer needs a signature, a target and a step";
   /* It names a folder. */
   if (!nc_is_signature(reproducer->signature))
      return "the signature may hold only letters, digits, '_', '.' and '-'";
   if (!strchr(reproducer->step, '#'))
      return "the step must be written as PASS#N";
   if (reproducer->address_bits && reproducer->address_bits != 32 && reproducer->address_bits != 64)
      return "address-bits must be 32 or 64";
   if (reproducer->chain && !reproducer->nir)
      return "the reproducer has no shader";
   if (!reproducer->chain && !carrier->spirv[0] && !carrier->nir && !carrier->shader_test)
      return "a reproducer needs a call or a carrier to reach its step";
   return NULL;
}

/* All the stages of a pipeline are run on one launch. */
static void
complete_bindings(struct reader *reader, struct nc_interface **interfaces)
{
   for (unsigned i = 1; interfaces[0] && !reader->error && i < NC_MAX_STAGES; i++) {
      if (!interfaces[i])
         interfaces[i] = interfaces[i - 1];

      const struct nc_arg *args = interfaces[i]->args.data, *first = interfaces[0]->args.data;
      bool alike = nc_num_args(interfaces[i]) == nc_num_args(interfaces[0]);
      for (unsigned arg = 0; alike && arg < nc_num_args(interfaces[0]); arg++)
         alike = args[arg].kind == first[arg].kind;
      if (!alike)
         refuse(reader, "the bindings of all stages must have the same arguments");
   }
}

static struct nc_reproducer *
read_file(void *mem_ctx, const char *text, bool whole, char **error)
{
   struct nc_reproducer *reproducer = rzalloc(mem_ctx, struct nc_reproducer);
   struct reader reader = {.reproducer = reproducer, .line = text, .number = 1};
   read_heading(&reader, whole ? HEADING : SHADER_HEADING);
   const unsigned heading = reader.number;
   for (; *reader.line && !reader.error; advance(&reader)) {
      const char *start = reader.line + strspn(reader.line, " \t");
      if (*start == '#')
         read_comment(&reader);
      else if (!reproducer->nir && !is_blank(start) && !nc_starts_with(start, "//"))
         reproducer->nir = ralloc_strdup(reproducer, text);
   }

   reader.number = heading;
   complete_bindings(&reader, reproducer->interfaces);
   complete_bindings(&reader, reproducer->carrier.interfaces);
   if (!reader.error && whole && what_is_amiss(reproducer))
      refuse(&reader, "%s", what_is_amiss(reproducer));
   if (!reader.error)
      return reproducer;

   *error = ralloc_strdup(mem_ctx, reader.error);
   ralloc_free(reproducer);
   return NULL;
}

struct nc_reproducer *
nc_reproducer_read(void *mem_ctx, const char *text, char **error)
{
   return read_file(mem_ctx, text, true, error);
}

struct nc_reproducer *
nc_bound_shader_read(void *mem_ctx, const char *text, char **error)
{
   return read_file(mem_ctx, text, false, error);
}
