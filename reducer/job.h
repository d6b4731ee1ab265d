/* SPDX-License-Identifier: MIT */

/* What the stages of one reduction share. */
#pragma once

#include "reducer/reduce.h"
#include "reducer/replay.h"

/* In memory that all of a job's processes share, so that it outlives any of them. */
struct nc_job_shared {
   struct nc_reduction result;
   size_t used;
   char texts[64 << 20];
};

/* A job is a ralloc context. */
struct nc_job {
   const struct nc_reduce_options *options;
   const struct nc_finding *finding;
   const char *folder, *folder_name; /* its path, and that from the output folder */
   uint64_t origin;                  /* a hash of the case as it was given */
   bool resumes;                     /* the folder holds the reproducer that it starts from */
   double deadline;                  /* by nc_now(), or 0 */
   struct nc_job_shared *shared;
   /* In `shared`. It has a reproducer once repro.nir is this job's, and a note only for an error.
    */
   struct nc_reduction *result;

   /* The case, with only the checks that the finding needs. Its input and chain get smaller. */
   struct nc_case c;
   const char *step; /* at which it shows the finding */
   /* All that the reproducer says but for the step's input and the way to the step. */
   struct nc_reproducer heading;
   /* While `keeps_input`, each reproducer that is saved has the case's input as its carrier, so
    * that the later stages can be resumed from that file alone.
    */
   struct nc_carrier input;
   bool keeps_input;
   /* The last reproducer that a replay confirmed, and that replay; or NULL. */
   const struct nc_reproducer *settled;
   const struct nc_replay *replay;
};

/* A copy of `text` that the result may point to. */
const char *nc_job_share(struct nc_job *job, const char *text);

/* Runs a search for the job, and notes how far it got in `size_change`. */
void nc_job_search(struct nc_job *job, struct nc_search *search,
                   struct nc_size_change *size_change);

/* Writes a file in the finding's folder. A failure is the job's error. */
bool nc_job_write(struct nc_job *job, const char *name, const char *text);
void nc_job_save(struct nc_job *job, const struct nc_reproducer *reproducer);

/* The job's case as it is now, as a reproducer's carrier. */
struct nc_carrier nc_job_carrier(struct nc_job *job);

/* The name of the reduced SPIR-V of one stage, and of all of them as an operand of nircheck. */
const char *nc_job_spirv_file(struct nc_job *job, unsigned stage);
const char *nc_job_spirv_operand(const struct nc_job *job);

/* The nircheck command that runs the job's case on `file`. */
char *nc_job_command(struct nc_job *job, const char *file);

/* The step at which a shader is swapped in. */
const char *nc_job_entry_step(struct nc_job *job);

/* Whether the finding is that time runs out. A loop of steps is told by counting its rounds. */
bool nc_job_is_timed(const struct nc_job *job);

/* CPU seconds for a candidate of this many instructions, when the original took `seconds`. For a
 * hang it is short, as each success takes all of it, unless the search has to be `patient`.
 */
double nc_job_timeout(const struct nc_job *job, unsigned size, double seconds, bool patient);

/* The stages. Each leaves the job as it is if it cannot get the finding to show. */

/* Takes as few of a pipeline's SPIR-V stages as show the finding. Returns whether that is fewer. */
bool nc_reduce_stages(struct nc_job *job);

/* Reduces the step's input, and saves it as repro.nir. Returns whether it did. */
bool nc_reduce_step_input(struct nc_job *job, bool patient);

/* Reduce the job's case through its whole pipeline. The second also writes repro.spvasm. */
void nc_reduce_chain(struct nc_job *job);
void nc_reduce_spirv(struct nc_job *job);
/* Likewise for GLSL, which it writes to repro.shader_test. */
void nc_reduce_shader_test(struct nc_job *job);
