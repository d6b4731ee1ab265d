/* SPDX-License-Identifier: MIT */

/* Mesa's print names structs without declaring them. Their members are worked out here from the
 * derefs that use them, each of which shows its own type:
 *
 *    64 %1 = deref_var &v (function_temp Pair)
 *    64 %2 = deref_struct &%1->field1 (function_temp float)
 *
 * A type is known by its whole text, such as "Pair[4]#2", since only that tells two apart.
 */
#include "ir/text/defaults.h"
#include "ir/text/read/reader.h"

struct use {
   const char *member;
   const char *type; /* in the reader's text */
};

struct guess {
   struct util_dynarray uses; /* struct use, for a struct */
   const char *element;       /* in the reader's text, for an array */
   const glsl_type *type;
};

static struct guess *
guess_for(struct nc_reader *r, const char *start, const char *end)
{
   const char *key = ralloc_strndup(r, start, end - start);
   struct guess *guess = nc_look_up(r->guesses, key);
   if (!guess) {
      guess = rzalloc(r, struct guess);
      util_dynarray_init(&guess->uses, r);
      _mesa_hash_table_insert(r->guesses, key, guess);
   }
   return guess;
}

static char *
value_name(struct nc_reader *r, const char *percent)
{
   return ralloc_strndup(r, percent, 1 + strcspn(percent + 1, " =-.)["));
}

/* The end of the "(mode type)" in a deref's line, or NULL. */
static const char *
find_type_end(const char *deref)
{
   const char *end = deref + strlen(deref);
   static const char *const tails[] = {"//", "(ptr_stride", "(align_", "(in bounds)"};
   for (unsigned i = 0; i < ARRAY_SIZE(tails); i++) {
      const char *tail = strstr(deref, tails[i]);
      if (tail && tail < end)
         end = tail;
   }
   while (end > deref && strchr(" \t\r", end[-1]))
      end--;
   return end > deref && end[-1] == ')' ? end - 1 : NULL;
}

static void
note_member(struct nc_reader *r, struct guess *parent, const char *name, const char *type)
{
   const char *member = ralloc_strndup(r, name, strcspn(name, " ("));
   if (util_dynarray_num_elements(&parent->uses, struct use) > NC_TEXT_MAX_MEMBERS)
      return;
   util_dynarray_foreach(&parent->uses, struct use, use) {
      if (!strcmp(use->member, member))
         return;
   }
   nc_append(&parent->uses, struct use, ((struct use){member, type}));
}

/* `line` is a copy of the text at `original`. `values` maps a deref's name to its guess. */
static void
note_deref(struct nc_reader *r, struct hash_table *values, const char *line, const char *original)
{
   const char *name = strchr(line, '%'), *deref = strstr(line, "= deref_");
   const char *type_end = deref ? find_type_end(deref) : NULL;
   if (!name || !type_end)
      return;
   const char *type = type_end;
   while (type[-1] != ' ')
      type--;

   const char *parent_name = strchr(deref, '%'), *arrow = strstr(deref, "->");
   struct guess *parent = parent_name ? nc_look_up(values, value_name(r, parent_name)) : NULL;
   if (parent && arrow && nc_starts_with(deref, "= deref_struct"))
      note_member(r, parent, arrow + 2, original + (type - line));
   else if (parent && nc_starts_with(deref, "= deref_array"))
      parent->element = original + (type - line);

   _mesa_hash_table_insert(values, value_name(r, name), guess_for(r, type, type_end));
}

static void
survey_derefs(struct nc_reader *r)
{
   struct hash_table *values = _mesa_string_hash_table_create(r);
   r->guesses = _mesa_string_hash_table_create(r);
   r->doubtful = _mesa_pointer_set_create(r);

   for (const char *at = r->text; *at;) {
      const size_t length = strcspn(at, "\n");
      char *line = ralloc_strndup(r, at, length);
      note_deref(r, values, line, at);
      ralloc_free(line);
      at += length + (at[length] == '\n');
   }
}

static const glsl_type *
read_type_at(struct nc_reader *r, const char *where)
{
   const char *const resume = r->at;
   r->at = where;
   const glsl_type *type = nc_read_type(r);
   r->at = resume;
   return type;
}

/* The N of "fieldN", as spirv_to_nir calls members that have no name; otherwise -1. */
static int
numbered_member(const char *name)
{
   if (!nc_starts_with(name, "field"))
      return -1;
   char *end;
   const unsigned long number = strtoul(name + 5, &end, 10);
   return end > name + 5 && !*end && number < NC_TEXT_MAX_MEMBERS ? (int)number : -1;
}

/* A member that no deref shows is a uint. */
static const glsl_type *
guess_struct(struct nc_reader *r, const struct guess *guess, const char *name)
{
   unsigned count = MAX2(util_dynarray_num_elements(&guess->uses, struct use), 1);
   bool all_numbered = true;
   util_dynarray_foreach(&guess->uses, struct use, use)
      all_numbered &= numbered_member(use->member) >= 0;
   util_dynarray_foreach(&guess->uses, struct use, use)
      count = MAX2(count, all_numbered ? numbered_member(use->member) + 1u : 0);

   glsl_struct_field *members = ralloc_array(r, glsl_struct_field, count);
   for (unsigned i = 0; i < count; i++) {
      members[i] = nc_default_member();
      members[i].name = ralloc_asprintf(members, "field%u", i);
      members[i].type = glsl_uint_type();
   }

   int next = 0;
   bool known = all_numbered && count == util_dynarray_num_elements(&guess->uses, struct use);
   util_dynarray_foreach(&guess->uses, struct use, use) {
      glsl_struct_field *member = &members[all_numbered ? numbered_member(use->member) : next++];
      member->name = use->member;
      member->type = read_type_at(r, use->type);
      known &= nc_members_are_known(r, member->type);
   }

   const glsl_type *type =
      nc_make_struct(r, &(glsl_type){.base_type = GLSL_TYPE_STRUCT}, name, members, count);
   if (!known)
      _mesa_set_add(r->doubtful, type);
   ralloc_free(members);
   return type;
}

static const glsl_type *
make_guess(struct nc_reader *r, const struct guess *guess, const char *start, const char *end)
{
   const char *name = ralloc_strndup(r, start, MIN2(strcspn(start, "[#"), (size_t)(end - start)));
   const char *bracket = memchr(start, '[', end - start);
   if (!bracket)
      return guess->uses.size || r->form == NC_PRINTED ? guess_struct(r, guess, name) : NULL;

   /* With no deref to tell, the element is this text less its first dimension and its "#N". */
   const glsl_type *element;
   if (guess->element) {
      element = read_type_at(r, guess->element);
   } else {
      const char *rest = bracket + 1 + strspn(bracket + 1, "0123456789");
      if (*rest++ != ']')
         return NULL;
      const char *text =
         ralloc_asprintf(r, "%s%.*s", name, (int)strspn(rest, "[]0123456789"), rest);
      element = nc_guess_type(r, text, text + strlen(text));
   }
   return element ? glsl_array_type(element, strtoul(bracket + 1, NULL, 10), 0) : NULL;
}

const glsl_type *
nc_guess_type(struct nc_reader *r, const char *start, const char *end)
{
   if (!r->guesses)
      survey_derefs(r);

   struct guess *guess = guess_for(r, start, end);
   if (!guess->type) {
      nc_count(r, &r->type_depth, 1, NC_TEXT_MAX_TYPE_DEPTH, "levels of arrays and structs");
      guess->type = make_guess(r, guess, start, end);
      r->type_depth--;
   }
   return guess->type;
}

bool
nc_members_are_known(struct nc_reader *r, const glsl_type *type)
{
   return !r->doubtful || !_mesa_set_search(r->doubtful, glsl_without_array(type));
}
