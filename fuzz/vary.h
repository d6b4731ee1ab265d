/* SPDX-License-Identifier: MIT */

/* Making up chains. Each is built around one focus pass, with a few others before and after. */
#pragma once

#include "fuzz/sample.h"
#include "passes/table/table.h"

/* Takes a shader with variables to one like a front end's output. */
#define NC_INLINING_CHAIN "nir_lower_returns,nir_inline_functions,nir_remove_non_entrypoints"
/* What the mutators need of a shader that a driver's own front end is yet to get. */
#define NC_BEFORE_MUTATION_CHAIN                                                                   \
   "nir_lower_variable_initializers," NC_INLINING_CHAIN ",nir_opt_deref,"                          \
   "nir_lower_global_vars_to_local,nir_lower_vars_to_ssa,nir_opt_copy_prop,nir_opt_dce"
#define NC_LOWERING_CHAIN                                                                          \
   "nir_lower_variable_initializers,nir_split_var_copies,nir_lower_var_copies,"                    \
   "nir_lower_vars_to_ssa,nir_remove_dead_derefs,nir_remove_dead_variables,"                       \
   "nir_lower_vars_to_explicit_types,nir_lower_memcpy,nir_lower_vars_to_ssa,"                      \
   "nir_lower_explicit_io(modes=function_temp+shader_temp+shared+global+ssbo+ubo)"

/* Whether a made-up chain may have this pass. */
bool nc_pass_is_fuzzed(const struct nc_pass *pass);

const struct nc_pass *nc_pick_focus_pass(struct nc_byte_stream *stream);

/* Whether to give the focus pass a shader whose memory access is already lowered. */
bool nc_choose_lowered(struct nc_byte_stream *stream, const struct nc_pass *focus_pass);

/* A call with arguments made up. */
struct nc_call nc_vary_call(struct nc_byte_stream *stream, const struct nc_pass *pass,
                            unsigned subgroup_size);

/* Calls of options(), each with a comma after it. */
char *nc_vary_options(void *mem_ctx, struct nc_byte_stream *stream,
                      const struct nc_pass *focus_pass);

/* A chain's text, for the sample's shader as it is now. A driver keeps its own compiler options. If
 * `only_focus`, the other passes matter only for the work that they make, and there are fewer.
 */
char *nc_vary_chain(void *mem_ctx, struct nc_byte_stream *stream, const struct nc_pass *focus_pass,
                    bool only_focus, const struct nc_sample *sample,
                    const struct nc_target *target);
