/* SPDX-License-Identifier: MIT */

/* What reducing a finding gave. The reducer fills it in as it goes, and the reports show it. */
#pragma once

/* Why a search ended. Fuzz checkpoints store these numbers. */
enum nc_stop {
   NC_STOP_MINIMAL,
   NC_STOP_TIME,
   NC_STOP_INTERRUPTED,
   NC_STOP_DIED,
};

/* A size before and after. Both are 0 for what was not reduced. */
struct nc_size_change {
   unsigned from, to;
};

struct nc_reduction {
   const char *reproducer; /* "findings/SIGNATURE[/N]/repro.nir" in an output folder, or NULL */
   const char *note;       /* why there is no reproducer, or why it is not minimal; or NULL */
   const char *message, *detail; /* of the finding as the reproducer shows it, or NULL */
   struct nc_size_change nir;    /* A failure inside spirv_to_nir has none. */

   /* The reports do not keep these. */
   enum nc_stop stop;
   unsigned tries;
   const char *step;
   struct nc_size_change spirv, chain; /* instructions, and passes */
   const char *passes;                 /* the reduced chain, or NULL */
};
