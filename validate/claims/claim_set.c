/* SPDX-License-Identifier: MIT */

/* Puts a watchpoint wherever a shader has claims, and runs it. */

#include "validate/claims/family.h"

#include "interp/decode/decoder.h"
#include "ir/shader.h"
#include "ir/text.h"
#include "validate/refinement/compare.h"
#include "validate/refinement/messages.h"
#include "validate/refinement/runs.h"

/* The claims after one instruction, or on entry to one block. */
struct place {
   struct nc_claim *first, **end;
   bool convergent;
};

struct nc_claim_set *
nc_claim_set_create(void *mem_ctx, nir_shader *shader)
{
   struct nc_claim_set *set = rzalloc(mem_ctx, struct nc_claim_set);
   set->shader = shader;
   set->places = _mesa_pointer_hash_table_create(set);
   return set;
}

void
nc_claim_set_gather(struct nc_claim_set *set, const struct nc_claim_family *family)
{
   assert(set->num_families < NC_MAX_FAMILIES);
   set->families[set->num_families++] = family;
   family->gather(set);
}

static void
add_claim(struct nc_claim_set *set, const void *where, struct nc_claim claim)
{
   const struct hash_entry *entry = _mesa_hash_table_search(set->places, where);
   struct place *place = entry ? entry->data : rzalloc(set, struct place);
   if (!entry) {
      place->end = &place->first;
      _mesa_hash_table_insert(set->places, where, place);
   }

   claim.family = set->num_families - 1;
   claim.index = set->num_claims++;
   set->claiming |= BITFIELD_BIT(claim.family);
   place->convergent |= claim.convergent;
   *place->end = ralloc_memdup(set, &claim, sizeof(claim));
   place->end = &(*place->end)->next;
}

void
nc_claim_after(struct nc_claim_set *set, const nir_instr *instr, struct nc_claim claim)
{
   add_claim(set, instr, claim);
}

void
nc_claim_before(struct nc_claim_set *set, const nir_instr *instr, struct nc_claim claim)
{
   const nir_instr *previous = nir_instr_prev((nir_instr *)instr);
   const bool is_first = !previous || previous->type == nir_instr_type_phi;
   add_claim(set, is_first ? (const void *)instr->block : previous, claim);
}

void
nc_claim_on_entry(struct nc_claim_set *set, const nir_block *block, struct nc_claim claim)
{
   add_claim(set, block, claim);
}

void
nc_claim_by_monitor(struct nc_claim_set *set, const struct nc_monitor *monitor)
{
   assert(set->num_families == 1);
   set->monitor = monitor;
   set->claiming = 1;
}

unsigned
nc_claim_new_counter(struct nc_claim_set *set)
{
   return set->num_counters++;
}

static void
test_nothing(UNUSED struct nc_invocation *inv, UNUSED const struct nc_claim *claim)
{
}

void
nc_claim_set_withdraw(struct nc_claim_set *set, unsigned family, const nir_def *def)
{
   struct set *seen = _mesa_pointer_set_create(NULL);
   struct util_dynarray pending = nc_array(seen);
   nc_append(&pending, nir_instr *, nir_def_instr((nir_def *)def));
   while (pending.size) {
      nir_instr *instr = util_dynarray_pop(&pending, nir_instr *);
      const struct hash_entry *entry = _mesa_hash_table_search(set->places, instr);
      struct nc_claim *claim = entry ? ((struct place *)entry->data)->first : NULL;
      for (; claim; claim = claim->next)
         claim->test = claim->family == family ? test_nothing : claim->test;

      nir_foreach_use(use, nir_instr_def(instr)) {
         nir_instr *user = nir_src_parent_instr(use);
         if (nir_instr_def(user) && !_mesa_set_search(seen, user)) {
            _mesa_set_add(seen, user);
            nc_append(&pending, nir_instr *, user);
         }
      }
   }
   _mesa_set_destroy(seen, NULL);
}

static void
test_alone(struct nc_invocation *inv)
{
   for (const struct nc_claim *claim = inv->current->data; claim; claim = claim->next)
      claim->test(inv, claim);
}

static void
test_together(struct nc_invocation *inv)
{
   struct nc_invocation *const *first = inv->machine->lanes;
   while (!*first)
      first++;
   for (const struct nc_claim *claim = inv->current->data; claim; claim = claim->next) {
      if (!claim->convergent || inv == *first)
         claim->test(inv, claim);
   }
}

static void
place_claims(void *data, struct nc_decoder *decoder, nir_block *block, nir_instr *after)
{
   struct nc_claim_set *set = data;
   const struct hash_entry *entry =
      _mesa_hash_table_search(set->places, after ? (void *)after : (void *)block);
   if (!entry)
      return;

   const struct place *place = entry->data;
   if (set->num_counters && !set->first_counter)
      set->first_counter = nc_new_registers(decoder, set->num_counters);
   for (struct nc_claim *claim = place->first; claim; claim = claim->next)
      claim->reg = claim->def ? nc_register(decoder, claim->def) : 0;
   nc_emit_watchpoint(decoder, place->convergent ? test_together : test_alone, place->first,
                      place->convergent);
}

static struct nc_claim_run *
run_once(struct nc_claim_set *set, const struct nc_run *plain, const struct nc_claim_run *earlier,
         unsigned first_corrupted)
{
   struct nc_claim_run *result = ralloc(set, struct nc_claim_run);
   *result = (struct nc_claim_run){set, .earlier = earlier, .first_corrupted = first_corrupted};

   /* Watchpoints count as steps. Lanes that wait for each other may spin where they did not. */
   const struct nc_run_options options = {
      .max_steps = 4 * plain->steps + 10000,
      .subgroup_size = plain->subgroup_size,
      .monitors = (const struct nc_monitor *const[]){set->monitor, NULL},
      .monitor_data = result,
   };
   result->run = nc_run(result, set->program, plain->launch, &options);
   result->conclusive =
      result->run->ending == NC_FINISHED && !(result->run->faults & NC_FATAL_FAULTS);
   return result;
}

bool
nc_is_excused(const struct nc_check_context *ctx, unsigned launch, const struct nc_run *run)
{
   return (run->faults | nc_case_launch(ctx, launch)->own.faults) & NC_EXCUSING_FAULTS;
}

bool
nc_results_differ(struct nc_run *a, struct nc_run *b)
{
   struct util_dynarray differences = nc_array(NULL);
   nc_find_differences(a, b, &(struct nc_output_cursor){0}, &differences);

   bool differ = false;
   util_dynarray_foreach(&differences, struct nc_difference, d)
      differ |= (d->before.bits ^ d->after.bits) & ~(d->before.undefined | d->after.undefined);
   util_dynarray_fini(&differences);
   return differ;
}

/* A corrupted address or loop bound ends a run in other ways than with a wrong result. */
static bool
has_effect(const struct nc_claim_run *corrupted, struct nc_run *plain)
{
   const struct nc_run *run = corrupted->run;
   if (!corrupted->corrupted || run->ending == NC_GAVE_UP)
      return false;
   return run->ending == NC_OUT_OF_STEPS || (run->faults & BITFIELD_BIT(NC_FAULT_BAD_STORE)) ||
          (corrupted->conclusive && nc_results_differ(plain, corrupted->run));
}

bool
nc_corrupt(struct nc_invocation *inv, const struct nc_claim *claim, struct nc_value *value,
           uint64_t mask)
{
   struct nc_claim_run *run = nc_claim_run_of(inv);
   if (claim->index < run->first_corrupted)
      return false;
   value->bits ^= mask & ~value->undefined;
   run->corrupted = true;
   return !nc_claim_holds(inv, claim, claim->index != run->first_corrupted);
}

/* Most corruption is harmless, so the last claim that it takes to change a result is searched for.
 */
static struct nc_claim_run *
run_corrupted(struct nc_claim_set *set, struct nc_run *plain)
{
   struct nc_claim_run *result = run_once(set, plain, NULL, 0);
   if (!has_effect(result, plain)) {
      result->witnesses[0] = (struct nc_witness){0};
      return result;
   }

   for (unsigned harmless = set->num_claims; result->first_corrupted + 1 < harmless;) {
      const unsigned middle = (result->first_corrupted + harmless) / 2;
      struct nc_claim_run *fewer = run_once(set, plain, NULL, middle);
      if (has_effect(fewer, plain)) {
         ralloc_free(result);
         result = fewer;
      } else {
         ralloc_free(fewer);
         harmless = middle;
      }
   }
   result->conclusive = true;
   return result;
}

struct nc_claim_run *
nc_claim_set_run(struct nc_claim_set *set, struct nc_run *plain, const struct nc_claim_run *earlier)
{
   const struct nc_program *original = plain->program;
   if (!set->program && !set->num_claims && set->shader == original->shader)
      set->program = original;
   if (!set->program) {
      set->program = nc_decode_watched(set, set->shader, original->interface, original->library,
                                       &(struct nc_watchpoints){place_claims, set});
   }
   return set->families[0]->corrupts ? run_corrupted(set, plain) : run_once(set, plain, earlier, 0);
}

struct nc_witness *
nc_refute(struct nc_invocation *inv, const struct nc_claim *claim, const nir_instr *instr,
          const char *format, ...)
{
   struct nc_claim_run *run = nc_claim_run_of(inv);
   va_list args;
   va_start(args, format);
   char *message = ralloc_vasprintf(run, format, args);
   va_end(args);

   uint32_t id[3];
   nc_invocation_id(inv, id);
   nc_append_invocation(&message, id);
   struct nc_witness *witness = &run->witnesses[claim ? claim->family : 0];
   *witness = (struct nc_witness){instr ? nc_instr_name(instr) : "block", message, instr,
                                  .subject = claim ? claim->def : NULL};
   return witness;
}

struct nc_diagnostic
nc_witness_diagnostic(struct nc_verdict *verdict, const struct nc_run *run,
                      const struct nc_witness *witness, char sign)
{
   struct nc_diagnostic diagnostic =
      nc_run_diagnostic(verdict, run, ralloc_strdup(verdict, witness->kind), witness->message);
   diagnostic.check = NC_CHECK_CLAIMS;
   if (witness->instr) {
      diagnostic.detail = ralloc_asprintf(
         verdict, "%c %s\n%s", sign, nc_instr_text(verdict, witness->instr), diagnostic.detail);
   }
   return diagnostic;
}

unsigned
nc_access_flags(const nir_intrinsic_instr *intr, bool is_store)
{
   if (nir_intrinsic_has_dst_access(intr))
      return is_store ? nir_intrinsic_dst_access(intr) : nir_intrinsic_src_access(intr);
   return nir_intrinsic_has_access(intr) ? nir_intrinsic_access(intr) : 0;
}
