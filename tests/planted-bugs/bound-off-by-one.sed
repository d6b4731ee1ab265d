# file: src/compiler/nir/nir_opt_uub.c
# kind: miscompile
# pass: nir_opt_uub
# fault: an upper bound is taken to be exclusive, so a minimum with one less is removed
# trigger: triggers/bound-off-by-one.cl
193s/nir_scalar_as_uint(const_src)/nir_scalar_as_uint(const_src) + 1/
