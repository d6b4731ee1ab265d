/* SPDX-License-Identifier: MIT */

/* What the NIR deltas share. A delta must change nothing unless the oracle picks an item, and
 * must leave a valid shader.
 */
#pragma once

#include "ir/shader.h"
#include "reducer/nir/test_case.h"

struct nc_edit {
   const struct nc_delta *delta;
   struct nc_test_case *test_case;
   struct nc_stage *stage; /* a delta is run on each of the test case's in turn */
   nir_shader *shader;     /* that stage's */
   struct nc_oracle *oracle;
   unsigned mode; /* from the delta's row in the table */

   void *mem_ctx;       /* lasts as long as the edit */
   void *notes;         /* the delta's own; starts NULL */
   void *from_consumer; /* likewise, but it is kept from one stage's turn to the next */

   /* The rest is edit.c's own. */
   struct hash_table_u64 *constants;
   struct set *unused, *undefs; /* before the edit */
};

typedef bool nc_instr_test(const struct nc_edit *edit, nir_instr *instr);
typedef void nc_instr_change(struct nc_edit *edit, nir_instr *instr);

/* Asks the oracle about each instruction that `applies` to, and calls `change` on those picked,
 * from last to first. Dominance is known throughout.
 */
void nc_edit_instrs(struct nc_edit *edit, nc_instr_test *applies, nc_instr_change *change);

/* A constant of `like`'s shape with `value` in each component, at the start of its function. */
nir_def *nc_edit_constant(struct nc_edit *edit, nir_def *like, uint64_t value);

/* Removes an instruction, and gives whatever used it that constant instead. */
void nc_edit_remove(struct nc_edit *edit, nir_instr *instr, uint64_t value);

/* Whether leaving it out changes nothing but its own value. */
bool nc_is_pure(nir_instr *instr);

/* Whether it has a value that any other of the same shape can stand in for. */
bool nc_is_plain_value(nir_instr *instr);

/* Whether some ALU instruction reads it as a float. */
bool nc_is_used_as_float(nir_def *def);

/* For nir_foreach_src(): sets the pass flags of the source's instruction, and if they were clear
 * adds it to a util_dynarray.
 */
bool nc_mark_src(nir_src *src, void *pending);

/* Around a delta that may change something. With `sweep`, what the delta left without a use goes
 * too; what had none before stays, as the finding may need it.
 */
void nc_edit_begin(struct nc_edit *edit);
void nc_edit_end(struct nc_edit *edit, bool sweep);
