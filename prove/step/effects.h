/* SPDX-License-Identifier: MIT */

/* What one invocation of a shader does, for any input, as expressions. */
#pragma once

#include "prove/step/expression.h"

/* A read of memory, which gives the same whenever its name and operands are the same. */
struct nc_guarded_load {
   struct nc_expr *guard; /* under which it runs */
   struct nc_expr *value; /* its first component */
};

struct nc_effects {
   /* struct nc_expr *, in the order of the program: what each effect is, when it happens, and its
    * operands; and the conditions and the values with which each loop is entered, repeated and
    * left. If two shaders agree in all of these, they do the same by induction.
    */
   struct util_dynarray observed;
   struct util_dynarray loads; /* struct nc_guarded_load: those that a bad address makes a fault */
};

/* Returns false for a shader that cannot be described so. */
bool nc_find_effects(struct nc_expressions *all, const nir_shader *shader,
                     struct nc_effects *effects);
