# file: src/compiler/nir/nir_opt_dce.c
# exit: 0
# change: a helper is rewritten without its branch
51,56c\   const bool was_live = BITSET_TEST(defs_live, src->ssa->index);\n   BITSET_SET(defs_live, src->ssa->index);\n   return !was_live;
