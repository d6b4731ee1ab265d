/* SPDX-License-Identifier: MIT */

/* Volatile and coherent accesses must survive a step.
 *
 * A volatile access "cannot be eliminated, duplicated, or combined with other accesses"
 * (shader_enums.h), and nir_intrinsic_can_reorder() keeps it in its order. Of a coherent one only
 * the flag is promised. Both sides are compared by invocation and byte, so a step may split and
 * lower an access. It may also widen one, turn a narrow store into atomics, and drop a load whose
 * value goes unused, as every load has NIR_INTRINSIC_CAN_ELIMINATE. Private memory, which nothing
 * else can see, is left out.
 */

#include "validate/claims/access_log.h"

#include "ir/shader.h"

/* How many runs may go into finding out whether the loads that are gone were used. */
#define MAX_LOADS_TRIED 64

/* The accesses of one kind, by one invocation, to one byte. */
struct group {
   const struct nc_logged_byte *first, *end;
   unsigned all, volatiles, coherents, without_flags;
   unsigned spares; /* not among those */
   bool has_atomics;
};

/* One volatile access to a byte, on both sides. */
struct pair {
   const struct nc_logged_byte *before, *after;
};

struct comparison {
   const struct nc_claim_step *step;
   struct nc_run *plain; /* before the step */
   bool excused, same_layout;
   bool adds_bytes, adds_instrs, adds_places; /* that are volatile */
   unsigned loads_tried;
   uint64_t tried_invocation;
   struct util_dynarray pairs; /* struct pair */
   struct nc_witness extra;    /* an access too many, unless the step has widened some */
   struct nc_witness witness;
   char sign;
};

static uint32_t
fingerprint(UNUSED const nir_shader *shader, nir_instr *instr)
{
   const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
   const unsigned access = intr ? nc_access_flags(intr, false) | nc_access_flags(intr, true) : 0;
   if (!(access & (ACCESS_VOLATILE | ACCESS_COHERENT)) || nir_intrinsic_has_atomic_op(intr))
      return 0;

   const unsigned shape = intr->num_components << 16 |
                          (nir_intrinsic_has_write_mask(intr) ? nir_intrinsic_write_mask(intr) : 0);
   uint32_t print = nc_fingerprint(intr->intrinsic, access, shape);
   if (!(access & ACCESS_VOLATILE))
      return print;

   /* It matters too where a volatile access stands, and what tells it from the next. */
   nir_metadata_require(nir_cf_node_get_function(&instr->block->cf_node), nir_metadata_block_index);
   for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++)
      print = nc_fingerprint(print, instr->block->index, intr->src[i].ssa->index);
   return print;
}

/* A shader's volatile instructions, and the bytes that they move if each runs once. */
struct volatile_code {
   unsigned instrs, bytes;
};

static struct volatile_code
count_volatile_code(const nir_shader *shader)
{
   unsigned instrs = 0, bytes = 0;
   nc_foreach_instr(instr, shader) {
      const nir_intrinsic_instr *intr = nc_as_intrinsic(instr);
      if (!intr ||
          !((nc_access_flags(intr, false) | nc_access_flags(intr, true)) & ACCESS_VOLATILE))
         continue;
      const nir_def *data = nir_intrinsic_infos[intr->intrinsic].has_dest
                               ? &intr->def
                               : intr->src[intr->intrinsic == nir_intrinsic_store_deref].ssa;
      bytes += nir_intrinsic_has_write_mask(intr) ? nc_def_bytes(data) / data->num_components *
                                                       util_bitcount(nir_intrinsic_write_mask(intr))
                                                  : nc_def_bytes(data);
      instrs++;
   }
   return (struct volatile_code){instrs, bytes};
}

static bool
has_same_layout(const struct nc_program *a, const struct nc_program *b)
{
   static const enum nc_var_space spaces[] = {NC_VARS_SHARED, NC_VARS_GLOBAL};
   for (unsigned s = 0; s < ARRAY_SIZE(spaces); s++) {
      const struct nc_layout *x = &a->variables->spaces[spaces[s]],
                             *y = &b->variables->spaces[spaces[s]];
      if (x->num_ranges != y->num_ranges)
         return false;
      for (unsigned i = 0; i < x->num_ranges; i++) {
         const struct nc_var_range *p = &x->ranges[i], *q = &y->ranges[i];
         if (p->storage != q->storage || p->size != q->size || p->offset != q->offset ||
             (p->var && q->var && p->var->type != q->var->type))
            return false;
      }
   }
   return true;
}

/* Takes the accesses at `place` from the start of a log's bytes. There may be none. */
static struct group
take_group(const struct nc_logged_byte **next, const struct nc_logged_byte *end,
           const struct nc_logged_byte *place)
{
   struct group group = {.first = *next, .end = *next};
   for (; group.end < end && !nc_compare_logged_places(group.end, place); group.end++) {
      group.spares += group.end->is_spare;
      if (group.end->is_spare)
         continue;
      group.all++;
      group.volatiles += !!(group.end->access & ACCESS_VOLATILE);
      group.coherents += !!(group.end->access & ACCESS_COHERENT);
      group.without_flags += !group.end->has_flags;
      group.has_atomics |= group.end->is_atomic;
   }
   *next = group.end;
   return group;
}

static const struct nc_logged_byte *
next_with(const struct nc_logged_byte *byte, unsigned flag, bool is_set)
{
   while (byte->is_spare || !!(byte->access & flag) != is_set)
      byte++;
   return byte;
}

static struct nc_witness
describe(struct comparison *c, const char *kind, const struct nc_logged_byte *byte,
         const char *what)
{
   const char *message =
      ralloc_asprintf(c, "a %s %s of offset %u of %s %s, in local invocation %u of workgroup %u",
                      nc_starts_with(kind, "coherent") ? "coherent" : "volatile",
                      byte->is_store ? "store" : "load", byte->offset, byte->region, what,
                      (unsigned)byte->invocation, (unsigned)(byte->invocation >> 32));
   return (struct nc_witness){ralloc_asprintf(c, "%s-%s", kind, byte->is_store ? "store" : "load"),
                              message, .instr = byte->instr};
}

static void
refute(struct comparison *c, char sign, const char *kind, const struct nc_logged_byte *byte,
       const char *what)
{
   c->witness = describe(c, kind, byte, what);
   c->sign = sign;
}

/* Returns the last of the group's volatile loads that matter, if more than `kept` do. */
static const struct nc_logged_byte *
find_lost_load(struct comparison *c, const struct group *before, unsigned kept)
{
   /* Other invocations run the same code. */
   if (c->loads_tried && before->first->invocation != c->tried_invocation)
      return NULL;
   c->tried_invocation = before->first->invocation;

   unsigned used = 0;
   for (const struct nc_logged_byte *byte = before->first; byte < before->end; byte++) {
      if (!(byte->access & ACCESS_VOLATILE))
         continue;
      if (c->loads_tried++ < MAX_LOADS_TRIED && nc_load_matters(c->plain, byte) && ++used > kept)
         return byte;
   }
   return NULL;
}

/* The plain access that stands where a volatile one stood, or else any. */
static const struct nc_logged_byte *
find_lost_flag(const struct group *before, const struct group *after)
{
   for (const struct nc_logged_byte *x = before->first, *y = after->first;
        x < before->end && y < after->end; x++, y++) {
      if ((x->access & ~y->access & ACCESS_VOLATILE) && !y->is_spare)
         return y;
   }
   return next_with(after->first, ACCESS_VOLATILE, false);
}

static void
compare_volatiles(struct comparison *c, const struct group *before, const struct group *after)
{
   const unsigned kept = after->volatiles + after->without_flags + after->spares;
   if (after->volatiles > before->volatiles) {
      const struct nc_logged_byte *extra = next_with(after->first, ACCESS_VOLATILE, true);
      c->adds_places |= !before->volatiles;
      const bool is_widened = before->all && before->first->size != extra->size;
      /* The step may also have made an access volatile that was not. */
      if (!c->extra.kind && !is_widened && after->all > before->all + before->spares)
         c->extra = describe(c, "volatile-extra", extra, "is made more often than before the step");
   } else if (kept < before->volatiles) {
      const struct nc_logged_byte *lost = next_with(before->first, ACCESS_VOLATILE, true);
      if (after->all >= before->all)
         refute(c, '+', "volatile-flag", find_lost_flag(before, after), "has lost its flag");
      else if (lost->is_store || (lost = find_lost_load(c, before, kept)))
         refute(c, '-', "volatile-lost", lost, "is no longer made");
   } else if (after->volatiles == before->volatiles) {
      const struct nc_logged_byte *x = before->first, *y = after->first;
      for (unsigned i = 0; i < before->volatiles; i++, x++, y++) {
         x = next_with(x, ACCESS_VOLATILE, true);
         y = next_with(y, ACCESS_VOLATILE, true);
         nc_append(&c->pairs, struct pair, ((struct pair){x, y}));
      }
   }
}

static void
compare_groups(struct comparison *c, const struct group *before, const struct group *after)
{
   if (before->has_atomics || after->has_atomics)
      return;
   compare_volatiles(c, before, after);
   if (!c->witness.kind && before->all && before->coherents == before->all && after->all &&
       !after->coherents && !after->without_flags)
      refute(c, '+', "coherent-flag", next_with(after->first, ACCESS_COHERENT, false),
             "has lost its flag");
}

static void
compare_bytes(struct comparison *c, const struct nc_access_log *before,
              const struct nc_access_log *after)
{
   const struct nc_logged_byte *x = before->bytes.data, *x_end = util_dynarray_end(&before->bytes);
   const struct nc_logged_byte *y = after->bytes.data, *y_end = util_dynarray_end(&after->bytes);
   while ((x < x_end || y < y_end) && !c->witness.kind) {
      const struct nc_logged_byte *place =
         y == y_end || (x < x_end && nc_compare_logged_places(x, y) < 0) ? x : y;
      const struct group earlier = take_group(&x, x_end, place),
                         later = take_group(&y, y_end, place);
      if (!place->is_variable || c->same_layout)
         compare_groups(c, &earlier, &later);
   }
}

/* Where variables have moved, all that can be told is that a kind of access has lost its flag. */
static void
compare_moved_variables(struct comparison *c, const struct nc_access_log *before,
                        const struct nc_access_log *after, bool is_store)
{
   const struct nc_logged_byte *plain = NULL;
   bool was_volatile = false;
   util_dynarray_foreach(&before->bytes, struct nc_logged_byte, byte) {
      if (!byte->is_variable || byte->is_store != is_store || byte->is_atomic || byte->is_spare)
         continue;
      if (!(byte->access & ACCESS_VOLATILE))
         return;
      was_volatile = true;
   }
   util_dynarray_foreach(&after->bytes, struct nc_logged_byte, byte) {
      if (!byte->is_variable || byte->is_store != is_store || byte->is_atomic || byte->is_spare)
         continue;
      if ((byte->access & ACCESS_VOLATILE) || !byte->has_flags)
         return;
      plain = byte;
   }
   if (was_volatile && plain)
      refute(c, '+', "volatile-flag", plain, "has lost its flag");
}

static int
compare_pairs(const void *first, const void *second)
{
   const struct pair *a = first, *b = second;
   if (a->before->invocation != b->before->invocation)
      return a->before->invocation < b->before->invocation ? -1 : 1;
   if (a->before->event != b->before->event)
      return a->before->event < b->before->event ? -1 : 1;
   return (a->after->scalar > b->after->scalar) - (a->after->scalar < b->after->scalar);
}

/* The parts of one access may come in any order, but all before those of the next. */
static void
compare_order(struct comparison *c)
{
   struct pair *pairs = c->pairs.data;
   const unsigned count = util_dynarray_num_elements(&c->pairs, struct pair);
   if (count)
      qsort(pairs, count, sizeof(*pairs), compare_pairs);

   for (unsigned i = 1; i < count && !c->witness.kind; i++) {
      const struct pair *last = &pairs[i - 1], *next = &pairs[i];
      if (last->before->invocation != next->before->invocation ||
          last->before->event == next->before->event || last->after->event < next->after->event)
         continue;
      if (last->after->event == next->after->event)
         refute(c, '+', "volatile-combined", next->after, "is combined with another");
      else
         refute(c, '+', "volatile-order", next->after, "has moved above another");
   }
}

static struct nc_outcome
judge_logs(struct comparison *c, struct nc_run *plain_after, const struct nc_access_log *before,
           const struct nc_access_log *after)
{
   if (!before->complete || !after->complete)
      return nc_unknown(NC_REASON_CLAIM_NOT_RUN);

   /* Lowering leaves the variables as they are, but no longer goes through them. */
   c->same_layout &= before->variable_kinds == after->variable_kinds;
   compare_bytes(c, before, after);
   for (unsigned is_store = 0; is_store < 2 && !c->same_layout && !c->witness.kind; is_store++)
      compare_moved_variables(c, before, after, is_store);
   /* A repeated access takes a further instruction, and reaches no further place. */
   const bool widens = c->adds_bytes && (c->adds_places || !c->adds_instrs);
   if (!c->witness.kind && c->extra.kind && !widens) {
      c->witness = c->extra;
      c->sign = '+';
   }
   if (!c->witness.kind)
      compare_order(c);
   if (!c->witness.kind && c->loads_tried > MAX_LOADS_TRIED)
      return nc_unknown(NC_REASON_CLAIM_NOT_RUN);
   if (!c->witness.kind)
      return (struct nc_outcome){.kind = NC_EQUAL};

   if (c->excused)
      return nc_unknown(NC_REASON_INPUT_UB);
   if (before->atomics != after->atomics || nc_results_differ(c->plain, plain_after))
      return (struct nc_outcome){.reason = NC_REASON_VOLATILE_COURSE, .conflict = true};

   struct nc_verdict *verdict = c->step->verdict;
   nc_verdict_report(verdict, nc_witness_diagnostic(verdict, plain_after, &c->witness, c->sign));
   return (struct nc_outcome){.kind = NC_DIFFERS};
}

static struct nc_outcome
compare(const struct nc_claim_step *step, struct nc_run *before, struct nc_run *after, bool excused)
{
   /* Accesses are matched by their invocation. */
   if (step->after->interface->quirks.api_workgroup_size[0])
      return nc_unknown(NC_REASON_CLAIM_NOT_RUN);

   const struct volatile_code earlier = count_volatile_code(step->before->shader),
                              later = count_volatile_code(step->after->shader);
   struct comparison *c = ralloc(NULL, struct comparison);
   *c = (struct comparison){
      .step = step,
      .plain = before,
      .excused = excused,
      .same_layout = has_same_layout(before->program, after->program),
      .adds_bytes = later.bytes > earlier.bytes,
      .adds_instrs = later.instrs > earlier.instrs,
      .pairs = nc_array(c),
   };
   const struct nc_outcome outcome =
      judge_logs(c, after, nc_log_accesses(c, before), nc_log_accesses(c, after));
   ralloc_free(c);
   return outcome;
}

const struct nc_claim_family nc_volatile_claims = {"volatile", .fingerprint = fingerprint,
                                                   .compare = compare};
