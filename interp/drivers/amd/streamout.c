/* SPDX-License-Identifier: MIT */

/* Transform feedback of a vertex or evaluation shader. Each buffer has room for all of the draw,
 * and earlier draws have written a little to it.
 */

#include "interp/drivers/amd/amd.h"

#include "nir_xfb_info.h"

#define BUFFER_SIZE (1u << 28)

struct nc_value
nc_amd_streamout_word(unsigned buffer, unsigned word)
{
   return nc_defined(word == 0 ? NC_AMD_HANDLE_STREAMOUT | buffer : word == 2 ? BUFFER_SIZE : 0);
}

/* Without NGG a thread stores its own vertex, and with it those of its primitive. */
void
nc_amd_store_streamout(struct nc_invocation *inv, unsigned buffer, struct nc_address addr)
{
   const struct nc_machine *machine = inv->machine;
   const nir_xfb_info *info = machine->program->shader->xfb_info;
   const uint32_t stride = info && buffer < NIR_MAX_XFB_BUFFERS ? info->buffers[buffer].stride : 0;
   if (!stride || !machine->graphics->xfb || nc_src_def(inv, 0)->bit_size % 32) {
      nc_abandon_run(inv, "transform feedback that the executor does not know");
      return;
   }

   const bool is_ngg = nc_amd_get(inv, NC_AMD_NGG);
   const unsigned size = is_ngg ? MAX2(nc_amd_get(inv, NC_AMD_PRIMITIVE_VERTICES), 1) : 1;
   for (unsigned i = 0; i < nc_amd_count_words(inv); i++) {
      const uint32_t offset = addr.offset + 4ull * i - nc_amd_streamout_start(buffer);
      if (!nc_amd_writes_word(inv, i))
         continue;
      if (addr.provenance || offset / stride / size != inv->index) {
         nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, addr.provenance,
                  "a store to transform feedback buffer %u is not to the thread's own part",
                  buffer);
         return;
      }

      const uint32_t vertex =
         is_ngg ? nc_amd_vertex_of_primitive(inv, offset / stride % size) : inv->index;
      nc_capture_word(inv, machine->graphics->first_row + vertex, buffer, offset % stride, stride,
                      nc_amd_stored_word(inv, i));
   }
}

/* GFX11's counters. */
void
nc_amd_add_to_counters(struct nc_invocation *inv)
{
   if (nc_src(inv, 0)->bits != nc_amd_get(inv, NC_AMD_ORDERED_ID))
      nc_fault(inv, NC_FAULT_BAD_STORE, inv->current->instr, 0,
               "the counters are updated in another workgroup's turn");
   for (unsigned c = 0; c < inv->current->components; c++)
      nc_give(inv, c, nc_amd_streamout_start(c));
}
