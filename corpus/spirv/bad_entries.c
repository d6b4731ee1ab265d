/* SPDX-License-Identifier: MIT */

/* Bisection: a range of entry points joins the good ones if they all build together, and is halved
 * if not. So a few bad ones among many cost a few builds.
 */

#include "corpus/spirv/bad_entries.h"

struct search {
   const char *const *names;
   nc_try_entries *try_entries;
   void *data;
   bool *chosen;
   struct util_dynarray *bad;
};

static void
add_range(const struct search *search, unsigned first, unsigned count)
{
   memset(search->chosen + first, true, count);
   const char *error = search->try_entries(search->data, search->chosen);
   if (!error)
      return;

   memset(search->chosen + first, false, count);
   if (count == 1) {
      const struct nc_bad_entry entry = {search->names[first], error};
      nc_append(search->bad, struct nc_bad_entry, entry);
   } else {
      add_range(search, first, count / 2);
      add_range(search, first + count / 2, count - count / 2);
   }
}

bool
nc_find_bad_entries(const struct util_dynarray *names, nc_try_entries *try_entries, void *data,
                    struct util_dynarray *bad)
{
   const unsigned count = util_dynarray_num_elements(names, const char *);
   if (count < 2)
      return false;

   const struct search search = {names->data, try_entries, data, rzalloc_array(NULL, bool, count),
                                 bad};
   add_range(&search, 0, count / 2);
   add_range(&search, count / 2, count - count / 2);
   ralloc_free(search.chosen);

   if (util_dynarray_num_elements(bad, struct nc_bad_entry) == count)
      util_dynarray_clear(bad);
   return bad->size;
}
