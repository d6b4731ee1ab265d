/* SPDX-License-Identifier: MIT */

/* What GL's linker decides is only partly in its shaders. The rest is in tables, by which the
 * application and the state tracker find a program's resources. These functions hold the tables
 * against the declarations as the step that fills them ends, and report with nc_break_contract().
 */
#pragma once

#include "passes/targets/gl/gl.h"

#include "main/mtypes.h"

/* One stage of the program. */
struct nc_gl_linked {
   const struct nc_gl_session *session;
   const struct gl_linked_shader *linked;
   nir_shader *shader;
   nir_shader *declared; /* a copy from before the step */
};

/* `what` is the thing that has the property, and `property` goes into the signature. */
void nc_gl_expect(const struct nc_gl_linked *stage, const char *what, const char *property,
                  int64_t found, int64_t wanted);

/* The step has let a program through that it must refuse. */
void nc_gl_must_refuse(const struct nc_gl_linked *stage, const char *rule, const char *format, ...)
   PRINTFLIKE(3, 4);
/* Likewise, if the stage has more of these than OpenGL's limit. */
void nc_gl_expect_at_most(const struct nc_gl_linked *stage, const char *what, uint64_t found,
                          uint64_t limit);

/* What GL's API calls one uniform or buffer variable: no struct, and at most one array. */
struct nc_gl_leaf {
   const char *name;
   const glsl_type *type;
   const glsl_type *member; /* the variable, or the member of a block, that it is part of */
   unsigned offset;         /* in its block */
   const nir_constant *initializer;
};

/* Appends the leaves (struct nc_gl_leaf) of `whole`, in order. A block's name may be empty. */
void nc_gl_list_leaves(struct util_dynarray *leaves, struct nc_gl_leaf whole);

/* 1 for what is no array. */
static inline unsigned
nc_gl_count_blocks(const nir_variable *var)
{
   return glsl_type_is_interface(glsl_without_array(var->type))
             ? MAX2(glsl_get_aoa_size(var->type), 1)
             : 1;
}

/* The index in the stage's table of one of the variable's blocks, or -1. */
int nc_gl_find_block(const struct nc_gl_linked *stage, const nir_variable *var, unsigned element);

static inline const struct gl_uniform_block *
nc_gl_block_at(const struct nc_gl_linked *stage, const nir_variable *var, unsigned index)
{
   const struct gl_program *program = stage->linked->Program;
   return (var->data.mode == nir_var_mem_ubo ? program->sh.UniformBlocks
                                             : program->sh.ShaderStorageBlocks)[index];
}

void nc_gl_check_members(const struct nc_gl_linked *stage);
void nc_gl_check_blocks(const struct nc_gl_linked *stage);
void nc_gl_check_uniforms(const struct nc_gl_linked *stage);
/* Which stages use a uniform or a block, and which storage blocks they may write. */
void nc_gl_check_references(const struct nc_gl_linked *stage);
void nc_gl_check_attributes_and_colours(const struct nc_gl_linked *stage);
void nc_gl_check_matches(const struct nc_gl_linked *stage);
void nc_gl_check_varyings(const struct nc_gl_linked *stage);

/* After any pass. */
void nc_gl_check_pass(const struct nc_gl_session *session, const struct nc_step *step);
/* After gl_nir_lower_discard_flow(), and after gl_nir_lower_samplers_as_deref(). */
void nc_gl_check_discards(struct nc_pipeline *pipeline, nir_shader *shader);
void nc_gl_check_resources_used(struct nc_pipeline *pipeline, const nir_shader *shader);

/* NULL if the program has none of that name. */
const struct gl_uniform_storage *nc_gl_find_storage(const struct nc_gl_linked *stage,
                                                    const char *name);
/* The leaves of a uniform, an image or a block's variable, once blocks have explicit types. */
struct util_dynarray nc_gl_leaves_of(const struct nc_gl_linked *stage, const nir_variable *var);
