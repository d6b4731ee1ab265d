/* SPDX-License-Identifier: MIT */

/* A shader that computes a rule's search pattern and stores the result, and Mesa's matcher. */
#pragma once

#include "ir/interface/launch.h"
#include "prove/rules/instance.h"

/* The variables that must be constants get their values from `input`, and the rest are loaded. */
struct nc_stage nc_rule_shader(void *mem_ctx, const struct nc_rule_instance *instance,
                               const struct nc_rule_input *input,
                               const nir_shader_compiler_options *options);

struct nc_launch *nc_rule_launch(void *mem_ctx, const struct nc_rule_instance *instance,
                                 const struct nc_rule_input *input);

/* "a = 0x3, b = 0x3f800000 (1)". */
char *nc_rule_input_text(void *mem_ctx, const struct nc_rule_instance *instance,
                         const struct nc_rule_input *input);

/* Runs Mesa's matcher with the one rule of this id, whatever the shader's options. It never matches
 * if a condition of the rule is one that only a driver defines.
 */
bool nc_apply_rule(nir_shader *shader, uint32_t id);
