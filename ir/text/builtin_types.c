/* SPDX-License-Identifier: MIT */

/* Mesa keeps no list of its built-in types, so this asks its constructors for every one. */
#include "ir/text/builtin_types.h"

static void
add(struct hash_table *types, const glsl_type *type)
{
   if (!glsl_type_is_error(type))
      _mesa_hash_table_insert(types, glsl_get_type_name(type), (void *)type);
}

static void
add_numeric_types(struct hash_table *types, enum glsl_base_type base)
{
   for (unsigned rows = 1; rows <= NIR_MAX_VEC_COMPONENTS; rows++) {
      for (unsigned columns = 1; columns <= (rows <= 4 ? 4 : 1); columns++)
         add(types, glsl_simple_type(base, rows, columns));
   }
}

static void
add_opaque_types(struct hash_table *types, enum glsl_base_type sampled)
{
   for (unsigned dim = GLSL_SAMPLER_DIM_1D; dim <= GLSL_SAMPLER_DIM_SUBPASS_MS; dim++) {
      for (unsigned array = 0; array < 2; array++) {
         add(types, glsl_image_type(dim, array, sampled));
         add(types, glsl_texture_type(dim, array, sampled));
         add(types, glsl_sampler_type(dim, false, array, sampled));
         add(types, glsl_sampler_type(dim, true, array, sampled));
      }
   }
}

const glsl_type *
nc_builtin_type(const char *name)
{
   static struct hash_table *types;
   if (!types) {
      types = _mesa_string_hash_table_create(NULL);
      for (unsigned base = GLSL_TYPE_UINT; base <= GLSL_TYPE_BOOL; base++) {
         add_numeric_types(types, base);
         add_opaque_types(types, base);
      }
      add_opaque_types(types, GLSL_TYPE_VOID);
      add(types, glsl_void_type());
      add(types, glsl_atomic_uint_type());
   }

   const struct hash_entry *entry = _mesa_hash_table_search(types, name);
   return entry ? entry->data : NULL;
}
