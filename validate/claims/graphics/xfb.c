/* SPDX-License-Identifier: MIT */

/* Once a shader's stores say what they capture, the interpreter goes by them, and nir_xfb_info only
 * repeats it. That may go stale, but a step that derives either from the other must give the same
 * layout.
 */

#include "validate/claims/graphics/io_access.h"

#include "ir/text/io.h"
#include "ir/shader.h"

#include "nir_xfb_info.h"

/* Where one 32-bit component of a slot, or one half of that, is captured. */
struct capture {
   unsigned slot, component;
   bool high_half;
   unsigned buffer, offset; /* in bytes */
   unsigned stream, stride;
   nir_instr *store; /* or NULL */
};

static struct util_dynarray
captures_of_info(void *mem_ctx, const nir_xfb_info *info)
{
   struct util_dynarray captures = nc_array(mem_ctx);
   for (unsigned i = 0; info && i < info->output_count; i++) {
      const nir_xfb_output_info *output = &info->outputs[i];
      const unsigned buffer = output->buffer % NIR_MAX_XFB_BUFFERS;
      u_foreach_bit(c, output->component_mask) {
         const struct capture capture = {
            .slot = output->location,
            .component = c,
            .high_half = output->high_16bits,
            .buffer = output->buffer,
            .offset = output->offset + 4 * (c - output->component_offset),
            .stream = info->buffer_to_stream[buffer],
            .stride = info->buffers[buffer].stride,
         };
         nc_append(&captures, struct capture, capture);
      }
   }
   return captures;
}

static struct util_dynarray
captures_of_stores(void *mem_ctx, const nir_shader *shader)
{
   struct util_dynarray captures = nc_array(mem_ctx);
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!intr || !nir_intrinsic_has_io_xfb(intr))
         continue;

      const nir_io_semantics semantics = nir_intrinsic_io_semantics(intr);
      nc_xfb_range ranges[4];
      nc_get_xfb_ranges(intr, ranges);
      for (unsigned c = 0; c < 4; c++) {
         const nc_xfb_range xfb = ranges[c];
         for (unsigned i = 0; i < xfb.num_components; i++) {
            const unsigned lane = (c - nir_intrinsic_component(intr)) % 4;
            const struct capture capture = {
               .slot = semantics.location,
               .component = (c + i) % 4,
               .high_half = semantics.high_16bits,
               .buffer = xfb.buffer,
               .offset = 4 * (xfb.offset + i),
               .stream = semantics.gs_streams >> 2 * lane & 3,
               .stride = 4 * shader->info.xfb_stride[xfb.buffer % NIR_MAX_XFB_BUFFERS],
               .store = instr,
            };
            nc_append(&captures, struct capture, capture);
         }
      }
   }
   return captures;
}

static bool
is_stored(const struct util_dynarray *accesses, const struct capture *capture)
{
   util_dynarray_foreach(accesses, struct nc_io_access, access) {
      const nir_intrinsic_instr *intr = access->intr;
      if (!access->var && access->is_store && !access->num_indices &&
          nc_first_slot(access) == capture->slot && intr->src[0].ssa->bit_size <= 32 &&
          nir_intrinsic_io_semantics(intr).high_16bits == capture->high_half &&
          (nir_intrinsic_write_mask(intr) << nir_intrinsic_component(intr) >> capture->component &
           1))
         return true;
   }
   return false;
}

static bool
contains(const struct util_dynarray *captures, const struct capture *a)
{
   util_dynarray_foreach(captures, struct capture, b) {
      if (a->slot == b->slot && a->component == b->component && a->high_half == b->high_half &&
          a->buffer == b->buffer && a->offset == b->offset && a->stream == b->stream &&
          a->stride == b->stride)
         return true;
   }
   return false;
}

struct layout {
   const char *name;
   struct util_dynarray captures;
};

static void
refute(struct nc_invocation *inv, const struct nc_claim *claim)
{
   if (!nc_claim_holds(inv, claim, false))
      nc_refute(inv, claim, claim->instr, "%s", (const char *)claim->data)->kind = "layout";
}

/* `stores` is NULL, or the accesses to which the comparison is limited. */
static void
claim_contained(struct nc_claim_set *set, const struct layout *some, const struct layout *all,
                const struct util_dynarray *stores)
{
   util_dynarray_foreach(&some->captures, struct capture, capture) {
      if (contains(&all->captures, capture) || (stores && !is_stored(stores, capture)))
         continue;

      const char *message = ralloc_asprintf(
         set,
         "by %s but not by %s, %s.%c is captured at byte %u of buffer %u (stride %u, stream %u)",
         some->name, all->name, nc_slot_name(set->shader->info.stage, true, capture->slot),
         "xyzw"[capture->component], capture -> offset, capture -> buffer, capture -> stride,
         capture -> stream);
      nc_claim_on_entry(set, nir_start_block(nc_entry_impl(set->shader)),
                        (struct nc_claim){refute, capture->store, .data = message});
      return;
   }
}

static bool
same_captures(const struct util_dynarray *a, const struct util_dynarray *b)
{
   bool same = a->size == b->size;
   util_dynarray_foreach(a, struct capture, capture)
      same = same && contains(b, capture);
   return same;
}

static bool
derives_a_layout(const nir_shader *before, const nir_shader *after)
{
   if (!after->xfb_info)
      return false;

   void *mem_ctx = ralloc_context(NULL);
   const struct util_dynarray earlier = captures_of_info(mem_ctx, before->xfb_info),
                              later = captures_of_info(mem_ctx, after->xfb_info);
   const bool derives =
      !same_captures(&earlier, &later) ||
      (!captures_of_stores(mem_ctx, before).size && captures_of_stores(mem_ctx, after).size);
   ralloc_free(mem_ctx);
   return derives;
}

static void
gather(struct nc_claim_set *set)
{
   if (!set->earlier)
      return;

   const nir_shader *shader = set->shader;
   const struct layout info = {"xfb_info", captures_of_info(set, shader->xfb_info)};
   const struct layout stores = {"io_xfb", captures_of_stores(set, shader)};
   if (!stores.captures.size)
      return;

   const struct util_dynarray accesses = nc_list_io_accesses(set, shader);
   claim_contained(set, &stores, &info, NULL);
   claim_contained(set, &info, &stores, &accesses);
}

const struct nc_claim_family nc_xfb_claims = {"xfb", gather, .changed = derives_a_layout,
                                              .is_mostly_static = true};
