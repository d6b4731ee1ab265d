/* SPDX-License-Identifier: MIT */

#include "reducer/nir/web.h"

#include "util/set.h"

/* Every instruction is asked for its web, so larger ones would make that quadratic. */
#define MAX_MEMBERS 256

void
nc_web_add(struct nc_web *web, nir_def *def)
{
   bool known;
   _mesa_set_search_or_add(web->members, def, &known);
   if (!known)
      nc_append(&web->defs, nir_def *, def);
}

static bool
follow(struct nc_web *web, nir_instr *instr, nir_src *member,
       bool (*tie)(struct nc_web *, nir_instr *, nir_src *))
{
   if (instr->type != nir_instr_type_phi)
      return tie(web, instr, member);

   nir_phi_instr *phi = nir_instr_as_phi(instr);
   nc_web_add(web, &phi->def);
   nir_foreach_phi_src(src, phi)
      nc_web_add(web, src->src.ssa);
   return true;
}

struct nc_web *
nc_web_grow(nir_def *seed, bool (*tie)(struct nc_web *, nir_instr *, nir_src *))
{
   struct nc_web *web = rzalloc(NULL, struct nc_web);
   util_dynarray_init(&web->defs, web);
   web->members = _mesa_pointer_set_create(web);
   nc_web_add(web, seed);

   for (unsigned i = 0; i < web->members->entries && !web->fixed; i++) {
      nir_def *def = *util_dynarray_element(&web->defs, nir_def *, i);
      web->fixed = !follow(web, nir_def_instr(def), NULL, tie);
      nir_foreach_use_including_if(use, def) {
         if (web->fixed)
            break;
         web->fixed = nir_src_is_if(use) || !follow(web, nir_src_parent_instr(use), use, tie) ||
                      web->members->entries > MAX_MEMBERS;
      }
   }
   return web;
}

bool
nc_is_data_source(const nir_intrinsic_instr *intrin, unsigned src)
{
   return nir_intrinsic_infos[intrin->intrinsic].src_components[src] == 0;
}

/* A deref, a register or a texel has a shape of its own, which the access must match. */
static bool
has_typed_storage(const nir_intrinsic_instr *intrin)
{
   for (unsigned i = 0; i < nir_intrinsic_infos[intrin->intrinsic].num_srcs; i++) {
      nir_instr *source = nir_def_instr(intrin->src[i].ssa);
      if (source->type == nir_instr_type_deref ||
          (source->type == nir_instr_type_intrinsic &&
           nir_instr_as_intrinsic(source)->intrinsic == nir_intrinsic_decl_reg))
         return true;
   }
   return nir_intrinsic_has_image_dim(intrin) || nir_intrinsic_has_param_idx(intrin);
}

bool
nc_web_tie_data(struct nc_web *web, nir_intrinsic_instr *intrin, nir_src *member)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[intrin->intrinsic];
   const bool result_is_data = info->has_dest && info->dest_components == 0;
   if (has_typed_storage(intrin) ||
       !(member ? nc_is_data_source(intrin, member - intrin->src) : result_is_data))
      return false;

   if (result_is_data)
      nc_web_add(web, &intrin->def);
   for (unsigned i = 0; i < info->num_srcs; i++) {
      if (nc_is_data_source(intrin, i))
         nc_web_add(web, intrin->src[i].ssa);
   }
   return true;
}

bool
nc_web_is_fixed(nir_def *seed, bool (*tie)(struct nc_web *, nir_instr *, nir_src *))
{
   struct nc_web *web = nc_web_grow(seed, tie);
   const bool fixed = web->fixed;
   ralloc_free(web);
   return fixed;
}
