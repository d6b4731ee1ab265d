/* SPDX-License-Identifier: MIT */

/* Bounds one result by the values that it took in perturbed runs of the earlier shader. */
#pragma once

#include "interp/value.h"

#define NC_MAX_SAMPLES 128

struct nc_samples {
   unsigned bit_size;
   bool is_float;
   struct util_dynarray values; /* uint64_t; the first is from the plain run */
   /* How many of them, at the end, had NC_TOLERANCE_MARGIN times the noise already. */
   unsigned amplified;
};

bool nc_samples_vary(const struct nc_samples *samples);

/* Whether `bits` is one of the samples, or lies within the rounding errors around some of them. */
bool nc_within_tolerance(const struct nc_samples *samples, uint64_t bits);

/* Whether `bits` is too far from all samples for any further one to reach it. Between this and
 * nc_within_tolerance() lies what cannot be decided.
 */
bool nc_beyond_tolerance(const struct nc_samples *samples, uint64_t bits);

/* Whether the samples are a few values, each seen so often that there will be no other. */
bool nc_samples_are_exhaustive(const struct nc_samples *samples);
