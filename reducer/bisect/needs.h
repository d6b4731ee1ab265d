/* SPDX-License-Identifier: MIT */

/* The smallest set of the logged steps that a failure needs. */
#pragma once

#include "reducer/bisect/step_log.h"
#include "reducer/search.h"

enum nc_judgement {
   NC_GOOD,
   NC_BAD,
   NC_UNTESTABLE, /* something else went wrong first */
};

enum nc_need {
   NC_NOT_NEEDED,
   NC_NEEDED_TO_FAIL, /* without it, all goes well */
   NC_NEEDED_TO_RUN,  /* without it, later steps cannot be run or judged */
};

struct nc_needs_search {
   const struct nc_step_log *log;
   const struct nc_step_record *goal; /* or NULL */
   bool whole_sites;                  /* a loop that never ends has too many steps to try each */
   enum nc_judgement (*judge)(void *data, const bool *keep);
   void *data;
   double deadline;
   enum nc_stop stop;
};

/* An entry for each logged step. A step that the search had no time for is needed to fail. */
enum nc_need *nc_find_needs(void *mem_ctx, struct nc_needs_search *search);
