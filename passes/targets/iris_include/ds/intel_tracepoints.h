/* SPDX-License-Identifier: MIT */

/* Mesa generates the real header only when it builds iris, which takes LLVM. iris's headers name
 * one tracepoint, in code that compiling a shader never reaches.
 */
#pragma once

#define trace_intel_begin_batch(trace) ((void)(trace))
