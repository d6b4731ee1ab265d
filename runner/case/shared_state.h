/* SPDX-License-Identifier: MIT */

/* What a case's child has done so far, in memory that its parent reads however the child ends. */
#pragma once

#include "hooks/steps.h"
#include "runner/result.h"

#define NC_MAX_PASSES 512
#define NC_MAX_HASHES 65536
#define NC_MAX_FRAMES 24

enum nc_death {
   NC_DEATH_NONE,
   NC_DEATH_SIGNAL,
   NC_DEATH_ASSERTION,
   NC_DEATH_MEMORY,
   NC_DEATH_TIME,
};

/* A step, as a finding names it. */
struct nc_blame {
   struct nc_step_id id;
   const char *call_site; /* as in nc_step */
   unsigned stages; /* in a linked pipeline, a bit for each mesa_shader_stage that it works on */
   const char *volatile analysis; /* that we are calling on the shader there, or NULL */
   char chain[2048];
};

struct nc_shared_state_pass {
   char name[NC_STEP_NAME_SIZE];
   uint32_t hash; /* of the name */
   struct nc_pass_count count;
};

/* The shader after one step that changed it, for a second run to compare with. */
struct nc_step_hash {
   uint64_t hash;
   unsigned ordinal; /* of the step, among all that ended */
   unsigned shader;  /* which of the step's */
};

struct nc_shared_state {
   volatile enum nc_case_phase phase;
   struct nc_blame blame;          /* the step under way or, between steps, "after:" the last */
   struct nc_blame livelock_blame; /* the step to blame for a loop that looks endless, if any */

   enum nc_status status; /* NC_PASS, unless the case is skipped, bad input or a failed test */
   char reason[1024];
   unsigned num_passes, num_hashes, num_findings;
   size_t items_size;

   /* A run that ends with memory leaked is repeated up to one checkpoint, of which each step has
    * two, and looks for the leak there.
    */
   bool leaked;
   unsigned checkpoints, last_checkpoint;

   /* A run in fast mode only tells whether all is well. If it is in doubt, a full one follows. */
   bool fast_mode, in_doubt;
   bool ended_invalid; /* invalid IR was its one finding */
   /* Of the last that it saw of the shader before the step in `blame`. It is 0 between steps, once
    * another has run inside, and if there are several shaders.
    */
   uint64_t input_hash;
   /* It keeps no snapshots and only validates, as the checks have run out of memory before. */
   bool low_memory_mode;

   enum nc_death death;
   int signal;
   bool null_access;                              /* it is a fault in the first page */
   char condition[256], function[256], where[96]; /* of an assertion */
   void *frames[NC_MAX_FRAMES];
   int num_frames;

   struct nc_shared_state_pass passes[NC_MAX_PASSES];
   struct nc_step_hash hashes[NC_MAX_HASHES];
   uint8_t items[16 << 20]; /* from nc_result_pack_item() */
   char output[256 << 20];  /* the shader after a probed step */
};

struct nc_shared_state *nc_shared_state_create(void);
void nc_shared_state_destroy(struct nc_shared_state *shared);

/* Adds an item to one of the result's lists. */
void nc_shared_state_add(struct nc_shared_state *shared, enum nc_result_list list,
                         const void *item);

void nc_shared_state_copy_findings(struct nc_shared_state *to, const struct nc_shared_state *from);

struct nc_pass_count *nc_shared_state_pass(struct nc_shared_state *shared, const char *pass);

/* Marks the case as done, and ends the process. */
NORETURN void nc_shared_state_close(struct nc_shared_state *shared);

void nc_blame_set(struct nc_blame *blame, enum nc_step_position position,
                  const struct nc_step *step);

/* Copies the counts and lists to `result`. */
void nc_shared_state_read(const struct nc_shared_state *shared, struct nc_result *result);

/* Copies as much of `text` as fits into an array. */
#define nc_set_text(array, text) nc_copy_text(array, text, sizeof(array))
void nc_copy_text(char *to, const char *text, size_t size);
