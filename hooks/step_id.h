/* SPDX-License-Identifier: MIT */

/* A place in a pipeline: the Nth call of a pass, or the pipeline's own code just before or after.
 */
#pragma once

#include <stdbool.h>

#define NC_PASS_NAME_SIZE 85
#define NC_STEP_NAME_SIZE (sizeof("before:#4294967295") + NC_PASS_NAME_SIZE)

enum nc_step_position {
   NC_AT_STEP,
   NC_BEFORE_STEP,
   NC_AFTER_STEP,
};

struct nc_step_id {
   char pass[NC_PASS_NAME_SIZE];
   unsigned n; /* counts from 1 */
   enum nc_step_position position;
};

/* Reads PASS#N, before:PASS#N or after:PASS#N. Other text gives an id that no step has. */
struct nc_step_id nc_step_id_parse(const char *name);

/* That form, in `name`, which is returned. Without `numbered`, it ends before the '#'. */
char *nc_step_id_name(const struct nc_step_id *id, bool numbered, char name[NC_STEP_NAME_SIZE]);

/* Whether both are of the same call, whatever their positions. */
bool nc_same_call(const struct nc_step_id *a, const struct nc_step_id *b);
