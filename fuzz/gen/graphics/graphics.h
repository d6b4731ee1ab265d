/* SPDX-License-Identifier: MIT */

/* The generator of graphics shaders. It makes what spirv_to_nir would, from the kernel generator's
 * statements and some of its own. Values come from the stage's inputs and from uniform buffers, and
 * results go to outputs.
 *
 * The stages of a pipeline are made in order, and each reads some of what the one before wrote.
 * Every output that a later stage may read is written on every path.
 */
#pragma once

#include "fuzz/gen/gen.h"

#define NC_GEN_MAX_VARYINGS 24
#define NC_GEN_MAX_TEXTURES 6
#define NC_GEN_MAX_EMITS 4

/* A mesh shader has one invocation for each vertex; a task shader has as many. */
#define NC_GEN_MESH_VERTICES 4
#define NC_GEN_MESH_PRIMITIVES 2

#define NC_STAGE(name) BITFIELD_BIT(MESA_SHADER_##name)

/* An input or output: a variable, or a member of a block. */
struct nc_varying {
   const struct glsl_type *type; /* for one vertex or primitive */
   struct nir_variable_data data;
   bool rounded;   /* as in nc_operand */
   unsigned limit; /* of a built-in integer, the bits that it may have; otherwise 0 */
   nir_variable *var;
   int member; /* of a block, or -1 */
};

struct nc_varyings {
   struct nc_varying list[NC_GEN_MAX_VARYINGS];
   unsigned count;
   unsigned next_location;
};

/* What the stages of one pipeline agree on. */
struct nc_gen_pipeline {
   unsigned stages; /* a mask */
   unsigned next_binding;
   unsigned patch_vertices; /* that a control shader gives out */
   enum tess_primitive_mode domain;
   bool has_payload;
   unsigned wide_one_in, narrow_one_in; /* how rare varyings of 64 and of 16 bits are */
   struct nc_varyings passed;           /* the outputs of the stage before */
};

struct nc_gen_stage {
   struct nc_gen_pipeline *pipeline;
   struct nc_varyings inputs, outputs;
   unsigned num_planned; /* the first outputs. The others were each made for one result. */
   unsigned num_settled; /* the first outputs, which a barrier has passed: any may read them */
   bool writes_last;     /* the planned outputs are undefined until the vertex is finished */
   bool takes_derivatives;
   unsigned statement_kinds, favoured_kinds, own_in_eight;

   /* Where all outputs are undefined: at the start, and after each vertex that is emitted. */
   nir_instr *starts[1 + NC_GEN_MAX_EMITS];
   unsigned num_starts;

   nir_variable *textures[NC_GEN_MAX_TEXTURES], *sampler, *payload;
   unsigned num_textures;
};

static inline mesa_shader_stage
nc_gen_which_stage(const struct nc_gen *g)
{
   return g->b.shader->info.stage;
}

/* Whether all four invocations of a fragment's quad get here together. */
static inline bool
nc_gen_has_quad(const struct nc_gen *g)
{
   return nc_gen_which_stage(g) == MESA_SHADER_FRAGMENT && nc_gen_is_uniform(g) &&
          !g->divergent_loops;
}

static inline nir_alu_type
nc_gen_kind_of_type(const struct glsl_type *type)
{
   return nc_gen_kind_of(nir_get_nir_type_for_glsl_type(type));
}

/* varyings.c */

void nc_gen_declare_inputs(struct nc_gen *g);
void nc_gen_declare_outputs(struct nc_gen *g);
/* One more output, or NULL if there is no room. */
struct nc_varying *nc_gen_add_output(struct nc_gen *g, const struct glsl_type *type, bool rounded);
bool nc_gen_has_io_type(const struct nc_gen *g, nir_alu_type kind, unsigned bit_size);
/* `index` is the vertex or primitive, and is ignored if the variable has no such dimension. */
nir_deref_instr *nc_gen_varying_deref(nir_builder *b, const struct nc_varying *varying,
                                      nir_def *index);
/* Goes down to a vector or scalar, by indices that may not be constant. */
nir_deref_instr *nc_gen_any_leaf(struct nc_gen *g, const struct nc_varying *varying,
                                 nir_deref_instr *deref);
/* Gives some outputs a place in transform feedback, once all are declared. */
void nc_gen_capture(struct nc_gen *g);

/* built_ins.c */

void nc_gen_vertex_built_ins(struct nc_gen *g, struct nc_varyings *all);
void nc_gen_built_in_outputs(struct nc_gen *g, bool rasterized);

/* inputs.c */

/* Converts an integer or a float, and repeats or drops lanes. */
nir_def *nc_gen_reshape(struct nc_gen *g, struct nc_operand value, unsigned bit_size,
                        unsigned width);
nir_def *nc_gen_any_vertex(struct nc_gen *g);
/* A part of any input; or, with no `def`, nothing. */
struct nc_operand nc_gen_any_input(struct nc_gen *g);
void nc_gen_read_input(struct nc_gen *g);
void nc_gen_shading(struct nc_gen *g);

/* system_values.c */

nir_def *nc_gen_load_system_value(struct nc_gen *g, gl_system_value value);
void nc_gen_read_system_value(struct nc_gen *g);
/* A number below `g->invocations`, which differs between neighbouring invocations. */
nir_def *nc_gen_invocation_number(struct nc_gen *g);

/* outputs.c */

/* Notes that all outputs are undefined here. */
void nc_gen_start_vertex(struct nc_gen *g);
void nc_gen_write_planned(struct nc_gen *g);
void nc_gen_write_output(struct nc_gen *g);
void nc_gen_read_output(struct nc_gen *g);

/* buffers.c */

/* Exact values, that `index` chooses among. It is below 4. */
nir_def *nc_gen_uniform_at(struct nc_gen *g, nir_def *index, nir_alu_type kind, unsigned bit_size,
                           unsigned width);
void nc_gen_storage(struct nc_gen *g);
/* The payload's element for one invocation of the task shader. */
nir_deref_instr *nc_gen_payload(struct nc_gen *g, nir_def *invocation, bool results);

/* fragments.c and textures.c */

void nc_gen_interpolation(struct nc_gen *g);
void nc_gen_derivative(struct nc_gen *g);
void nc_gen_discard(struct nc_gen *g);
void nc_gen_lookups(struct nc_gen *g);

/* stages.c: one whole shader. */
nir_shader *nc_gen_shader(void *mem_ctx, struct nc_gen *g, mesa_shader_stage stage);
