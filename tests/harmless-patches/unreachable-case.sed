# file: src/compiler/nir/nir_opt_shrink_stores.c
# exit: 2
# says: new code never ran
# change: new code for a width that no vector has
83a\   if (instr->num_components == 7) {\n      instr->num_components = 4;\n      return true;\n   }\n
