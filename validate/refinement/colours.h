/* SPDX-License-Identifier: MIT */

/* The colours that a shader test expects. */
#pragma once

#include "ir/interface/frame.h"

struct nc_colour_verdict {
   const char *miss;    /* the first probe that sees another colour, or NULL */
   const char *unknown; /* why it cannot be told, or NULL */
   const char *inexact; /* why a miss may be no fault of the compiler's, or NULL */
   bool has_fault;      /* a run had undefined behaviour */
};

/* Whether the interpreter gets to the end of the frame's first draw. */
bool nc_frame_can_run(const struct nc_frame *frame, const struct nc_stage *stage);

/* Draws with the stage and its neighbours, and holds the window against the probes. */
struct nc_colour_verdict nc_check_colours(void *mem_ctx, const struct nc_frame *frame,
                                          const struct nc_stage *stage);
