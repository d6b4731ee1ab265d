/* SPDX-License-Identifier: MIT */

/* What a shader test draws, and the colours that it then expects in its window. */
#pragma once

#include "ir/interface/launch.h"

/* Its primitives are separate from each other, and its raster is any triangle. */
struct nc_frame_draw {
   struct nc_launch *launch;
   unsigned line;
   /* Where fixed function would put each vertex, in clip space; or NULL if the test does not say.
    */
   float (*positions)[4];
};

struct nc_colour_probe {
   unsigned line;
   uint32_t x, y, width, height;
   unsigned channels;
   float colour[4], tolerance[4];
   /* The draws since the window was last cleared, and what it was cleared to. */
   unsigned first_draw, end_draw;
   float clear_colour[4];
};

struct nc_frame {
   uint32_t width, height;
   struct util_dynarray draws;  /* struct nc_frame_draw; also dispatches */
   struct util_dynarray probes; /* struct nc_colour_probe */
   /* Why the draws do not tell what the probes will see, or NULL. They can be run all the same. */
   const char *unknown;
};
