/* SPDX-License-Identifier: MIT */

/* The delta that turns a value into the constant that it is when the shader runs. A miscompile that
 * needs one odd number keeps it, and loses all the code that made it. Addresses are left alone, as
 * a constant one would only hold for where our interpreter puts a buffer.
 */

#include "reducer/nir/observed.h"

#include "interp/monitors/trace.h"
#include "reducer/nir/deltas.h"
#include "reducer/nir/web.h"

#define MAX_STEPS (1 << 20)

/* The components of the first value that an instruction made. */
struct sighting {
   unsigned count;
   bool undefined;
   nir_const_value values[NIR_MAX_VEC_COMPONENTS];
};

static void
note_event(struct hash_table *sightings, const struct nc_event *event)
{
   const nir_def *def = event->instr ? nir_instr_def((nir_instr *)event->instr) : NULL;
   if (!def || event->kind == NC_EVENT_STORE)
      return;

   struct hash_entry *entry = _mesa_hash_table_search(sightings, event->instr);
   if (!entry)
      entry = _mesa_hash_table_insert(sightings, event->instr, rzalloc(sightings, struct sighting));
   struct sighting *sighting = entry->data;
   if (sighting->count < def->num_components) {
      sighting->values[sighting->count++] =
         nir_const_value_for_raw_uint(event->value.bits, def->bit_size);
      sighting->undefined |= event->value.undefined != 0;
   }
}

struct hash_table *
nc_observe(void *mem_ctx, const nir_shader *shader, const struct nc_interface *interface,
           const struct nc_launch *launch)
{
   const struct nc_program *program = nc_decode(mem_ctx, shader, interface, NULL, 0);
   const struct nc_run_options options = {.max_steps = MAX_STEPS, .monitors = nc_trace_monitors};
   const struct nc_run *run = nc_run(mem_ctx, program, launch, &options);

   struct hash_table *sightings = _mesa_pointer_hash_table_create(mem_ctx);
   util_dynarray_foreach(&run->events, struct nc_event, event)
      note_event(sightings, event);
   return sightings;
}

const nir_const_value *
nc_observed_value(struct hash_table *sightings, const nir_def *def)
{
   const struct hash_entry *entry =
      _mesa_hash_table_search(sightings, nir_def_instr((nir_def *)def));
   const struct sighting *sighting = entry ? entry->data : NULL;
   if (!sighting || sighting->undefined || sighting->count < def->num_components)
      return NULL;
   return sighting->values;
}

static void
mark_addresses_of(nir_instr *instr, struct util_dynarray *pending)
{
   if (instr->type == nir_instr_type_deref &&
       nir_instr_as_deref(instr)->deref_type == nir_deref_type_cast)
      nc_mark_src(&nir_instr_as_deref(instr)->parent, pending);
   if (instr->type != nir_instr_type_intrinsic || !strstr(nc_instr_name(instr), "global"))
      return;

   nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
   for (unsigned i = 0; i < nir_intrinsic_infos[intrin->intrinsic].num_srcs; i++) {
      if (!nc_is_data_source(intrin, i))
         nc_mark_src(&intrin->src[i], pending);
   }
}

/* Sets the pass flags of all that goes into an address, as far back as the loads. */
static void
mark_addresses(nir_shader *shader)
{
   struct util_dynarray pending = nc_array(NULL);
   nc_foreach_instr(instr, shader)
      instr->pass_flags = 0;
   nc_foreach_instr(instr, shader)
      mark_addresses_of(instr, &pending);
   while (pending.size) {
      nir_instr *instr = util_dynarray_pop(&pending, nir_instr *);
      if (instr->type != nir_instr_type_intrinsic)
         nir_foreach_src(instr, nc_mark_src, &pending);
   }
   util_dynarray_fini(&pending);
}

static bool
is_observable(const struct nc_edit *edit, nir_instr *instr)
{
   return edit->test_case->launch && !instr->pass_flags && nc_is_computed_value(edit, instr) &&
          nc_is_pure(instr);
}

static void
use_sighting(struct nc_edit *edit, nir_instr *instr)
{
   const struct nc_test_case *test_case = edit->test_case;
   if (!edit->notes) {
      edit->notes = nc_observe(edit->mem_ctx, edit->shader,
                               nc_linked_interface(edit->mem_ctx, test_case->stages, edit->stage),
                               test_case->launch);
   }
   nir_def *def = nir_instr_def(instr);
   const nir_const_value *values = nc_observed_value(edit->notes, def);
   if (!values)
      return;

   nir_builder b = nir_builder_at(nir_after_instr_and_phis(instr));
   nir_def_replace(def, nir_build_imm(&b, def->num_components, def->bit_size, values));
}

void
nc_delta_observed(struct nc_edit *edit)
{
   mark_addresses(edit->shader);
   nc_edit_instrs(edit, is_observable, use_sighting);
}
