/* SPDX-License-Identifier: MIT */

/* A family of claims is one kind of thing that the IR or an analysis says of a shader. It gathers
 * its claims, each with a function that tests it where it is made, and runs then look for a
 * witness.
 */
#pragma once

#include "ir/instr.h"
#include "interp/monitors/monitor.h"
#include "validate/check.h"

#define NC_MAX_FAMILIES 16

struct nc_claim_set;
struct nc_claim_step;

struct nc_claim_family {
   /* For an analysis, its function. Otherwise the start of its findings' kinds. */
   const char *name;
   /* Adds the family's claims about the set's shader. */
   void (*gather)(struct nc_claim_set *set);
   /* Its tests corrupt the bits that a claim says do not matter, and a claim is false only if a
    * result then changes. Such a family has a set of its own.
    */
   bool corrupts;
   /* An answer builds only on those for the operands, so others can be tested past a wrong one. */
   bool follows_operands;

   /* The rest is for the claims in the IR, and optional. */

   /* A hash of what the instruction claims, or 0 for nothing. A step that brings in no new one is
    * tested only under --focus.
    */
   uint32_t (*fingerprint)(const nir_shader *shader, nir_instr *instr);
   /* The same question, for claims that are not on instructions. */
   bool (*changed)(const nir_shader *before, const nir_shader *after);
   /* `gather` can tell the true claims from the shader alone, and adds only the others. */
   bool is_mostly_static;
   /* False if the plain run already shows that every claim holds. */
   bool (*may_be_false)(const struct nc_run *run);
   /* A step may take it that loads stay in bounds, so a launch on which one does not is no witness.
    */
   bool assumes_bounds;
   /* False if a correct step could have made this instruction's claim false. */
   bool (*is_steps_fault)(const struct nc_claim_step *step, const nir_instr *instr);
   /* In place of `gather`, for a claim about both sides. Its fingerprints count in their order. If
    * the launch is `excused`, it can show only that the claim holds.
    */
   struct nc_outcome (*compare)(const struct nc_claim_step *step, struct nc_run *before,
                                struct nc_run *after, bool excused);
};

extern const struct nc_claim_family nc_access_flag_claims, nc_hoisted_load_claims,
   nc_no_wrap_claims, nc_range_claims, nc_shader_info_claims, nc_speculation_claims,
   nc_uniform_operand_claims, nc_uniform_register_claims, nc_volatile_claims;
extern const struct nc_claim_family nc_io_base_claims, nc_io_mask_claims, nc_io_slot_claims,
   nc_xfb_claims;
/* All that divergence analysis takes to be uniform without proof. */
extern const struct nc_claim_family nc_uniform_premises;
extern const struct nc_claim_family nc_bits_used_analysis, nc_divergence_analysis,
   nc_float_class_analysis, nc_gather_info_analysis, nc_gs_count_analysis, nc_loop_analysis,
   nc_lsb_zero_analysis, nc_modulo_analysis, nc_overflow_analysis, nc_upper_bound_analysis;

struct nc_claim_step {
   struct nc_check_context *ctx;
   const char *pass; /* NULL between steps */
   struct nc_snapshot *before, *after;
   struct nc_verdict *verdict;
};

struct nc_claim {
   void (*test)(struct nc_invocation *inv, const struct nc_claim *claim);
   nir_instr *instr; /* that makes it, or NULL */
   nir_def *def;     /* that the test reads with nc_claimed_value(), or NULL */
   unsigned component;
   uint64_t number; /* the test's own, as is the next */
   const void *data;
   /* The test runs once for a subgroup, when all its active lanes are there. */
   bool convergent;

   /* Filled in by the set. */
   unsigned family, index;
   uint32_t reg;
   struct nc_claim *next;
};

/* The claims of some families about one shader. It is a ralloc context. */
struct nc_claim_set {
   nir_shader *shader;               /* a family that has a set of its own may put a copy here */
   const nir_shader *earlier;        /* the shader before the step, if this is the one after it */
   const struct nc_claim_step *step; /* likewise */
   const struct nc_claim_family *families[NC_MAX_FAMILIES];
   unsigned num_families, num_claims;
   unsigned claiming;                /* a bit for each family that claims something */
   const struct nc_monitor *monitor; /* see nc_claim_by_monitor() */

   /* Private. */
   struct hash_table *places;
   unsigned num_counters;
   uint32_t first_counter;
   const struct nc_program *program;
};

/* The first claim of a family that a run shows to be false. */
struct nc_witness {
   const char *kind, *message; /* NULL if there is none */
   const nir_instr *instr;     /* or NULL */
   /* For an analysis: what must hold once it has been called, as a C expression in `shader` and
    * `def`, which is `subject`. Or NULL.
    */
   const char *expectation;
   const nir_def *subject;
};

/* One run that tests a set. It is a ralloc context. */
struct nc_claim_run {
   const struct nc_claim_set *set;
   struct nc_run *run;
   bool conclusive; /* it ended, without undefined behaviour */
   unsigned tested; /* a bit for each family of which it came to a claim, with defined values */
   struct nc_witness witnesses[NC_MAX_FAMILIES];
   void *state;                        /* of the set's monitor; starts NULL */
   const struct nc_claim_run *earlier; /* that of the shader before the step, or NULL */

   /* Private. */
   unsigned first_corrupted; /* the claims before this one are left alone */
   bool corrupted;
};

/* claim_set.c */
struct nc_claim_set *nc_claim_set_create(void *mem_ctx, nir_shader *shader);
void nc_claim_set_gather(struct nc_claim_set *set, const struct nc_claim_family *family);

/* For `gather`. Claims at one place are tested in the order in which they were added. */
void nc_claim_after(struct nc_claim_set *set, const nir_instr *instr, struct nc_claim claim);
/* For an instruction that may end its invocation. */
void nc_claim_before(struct nc_claim_set *set, const nir_instr *instr, struct nc_claim claim);
void nc_claim_on_entry(struct nc_claim_set *set, const nir_block *block, struct nc_claim claim);
/* For a family with a set of its own, whose claims a monitor tests. */
void nc_claim_by_monitor(struct nc_claim_set *set, const struct nc_monitor *monitor);
/* A number that each invocation keeps for the tests, and that starts as anything. */
unsigned nc_claim_new_counter(struct nc_claim_set *set);

/* Withdraws a family's claims about this value and all that is computed from it. */
void nc_claim_set_withdraw(struct nc_claim_set *set, unsigned family, const nir_def *def);

/* Repeats `plain`, a run of the set's shader or of what that is a copy of, and tests the claims. */
struct nc_claim_run *nc_claim_set_run(struct nc_claim_set *set, struct nc_run *plain,
                                      const struct nc_claim_run *earlier);

/* For tests and monitors. */
static inline struct nc_claim_run *
nc_claim_run_of(const struct nc_invocation *inv)
{
   return inv->machine->options.monitor_data;
}

static inline struct nc_value *
nc_claimed_value(const struct nc_invocation *inv, const struct nc_claim *claim)
{
   return &inv->registers[claim->reg + claim->component];
}

static inline uint64_t *
nc_claim_counter(const struct nc_invocation *inv, unsigned counter)
{
   return &inv->registers[nc_claim_run_of(inv)->set->first_counter + counter].bits;
}

/* Counts the claim as tested, and returns `holds`. A monitor has no claim, and gives NULL. */
static inline bool
nc_claim_holds(const struct nc_invocation *inv, const struct nc_claim *claim, bool holds)
{
   struct nc_claim_run *run = nc_claim_run_of(inv);
   const unsigned family = claim ? claim->family : 0;
   run->tested |= BITFIELD_BIT(family);
   return holds || run->witnesses[family].kind;
}

/* Call if that returned false. The kind is the instruction's name, unless the caller changes it. */
struct nc_witness *nc_refute(struct nc_invocation *inv, const struct nc_claim *claim,
                             const nir_instr *instr, const char *format, ...) PRINTFLIKE(4, 5);

/* For a family that corrupts: flips the bits of `mask` in one of the claim's values. Returns
 * whether to call nc_refute(), whose witness stands if a result changes.
 */
bool nc_corrupt(struct nc_invocation *inv, const struct nc_claim *claim, struct nc_value *value,
                uint64_t mask);

/* Whether the kernel has undefined behaviour in this run of one of the case's launches. Some faults
 * can no longer be seen once it is lowered.
 */
bool nc_is_excused(const struct nc_check_context *ctx, unsigned launch, const struct nc_run *run);

/* Whether a result that both runs define is another in each. Both must have finished. */
bool nc_results_differ(struct nc_run *a, struct nc_run *b);

/* The finding for a witness. `sign` marks its instruction. */
struct nc_diagnostic nc_witness_diagnostic(struct nc_verdict *verdict, const struct nc_run *run,
                                           const struct nc_witness *witness, char sign);

/* The access flags of an intrinsic's stores, or of its loads. */
unsigned nc_access_flags(const nir_intrinsic_instr *intr, bool is_store);

/* How many bytes a load gives. */
static inline unsigned
nc_def_bytes(const nir_def *def)
{
   return def->num_components * (def->bit_size == 1 ? 4 : def->bit_size / 8);
}

/* A fingerprint, which is never 0. */
static inline uint32_t
nc_fingerprint(uint32_t a, uint32_t b, uint32_t c)
{
   return ((a * 0x9e3779b1u + b) * 0x85ebca6bu + c) * 0xc2b2ae35u | 1;
}

/* A member of shader_info as a finding's kind has it: "uses_discard" for "fs.uses_discard". */
static inline const char *
nc_member_kind(const char *member)
{
   return strchr(member, '.') ? strchr(member, '.') + 1 : member;
}

/* graphics/io_masks.c: claims that the masks of slots in the set's shader_info are whole. */
void nc_claim_io_masks(struct nc_claim_set *set);

/* uniform_operands.c: two lanes of the waiting subgroup in which the claim's value differs in the
 * bits of `mask`. Returns false if there are none.
 */
bool nc_find_differing_lanes(const struct nc_invocation *inv, const struct nc_claim *claim,
                             uint64_t mask, struct nc_invocation *lanes[2]);
