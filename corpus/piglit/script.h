/* SPDX-License-Identifier: MIT */

/* The state of a shader test's script, which the files that carry out its commands share. */
#pragma once

#include "corpus/piglit/shader_test.h"
#include "support/scanner.h"

#define NC_TEXTURE_UNITS 32
#define NC_MAX_SCRIPT_VERTICES 192

/* A column of [vertex data]. */
struct nc_column {
   int slot; /* of the attribute; or -1 if the shader has none of that name */
   unsigned components;
   bool is_double;
   uint8_t (*rows)[32];
};

struct nc_script {
   struct nc_scanner scanner;
   struct nc_frame *frame;
   const struct nc_stage *stages;
   const struct nc_interface *interface; /* of the first stage */
   nc_state_source *state;
   void *state_data;

   struct nc_input *inputs; /* as the next draw will have them, but for the vertices */
   uint32_t *units;         /* for each argument that is a texture */
   struct nc_input textures[NC_TEXTURE_UNITS];
   unsigned active_unit, block_element;
   float projection[16], colour[4];
   unsigned patch_vertices;

   struct util_dynarray columns; /* struct nc_column */
   unsigned num_rows;

   float clear_colour[4];
   struct nc_colour_probe probe; /* what the next will have in common with those before it */
};

/* script.c */
/* Says that the script does something whose effect on the window we do not know. */
void nc_script_gives_up(struct nc_script *script, const char *format, ...) PRINTFLIKE(2, 3);
/* The stage's shader, or NULL. */
const nir_shader *nc_script_shader(const struct nc_script *script, mesa_shader_stage stage);

/* script_values.c */
/* Reads a scalar of a sized type. A float in hexadecimal is its bits. */
uint64_t nc_script_scalar(struct nc_scanner *s, nir_alu_type type);
void nc_script_floats(struct nc_scanner *s, float *floats, unsigned count);
/* Gives each argument what it holds before the first command. */
void nc_script_begin_inputs(struct nc_script *script);
void nc_script_uniform(struct nc_script *script);
void nc_script_ssbo(struct nc_script *script);
void nc_script_texture(struct nc_script *script);
void nc_script_texture_parameter(struct nc_script *script);

/* script_draws.c */
void nc_script_read_vertex_data(struct nc_script *script, struct nc_section section);
void nc_script_draw(struct nc_script *script);
void nc_script_compute(struct nc_script *script);
