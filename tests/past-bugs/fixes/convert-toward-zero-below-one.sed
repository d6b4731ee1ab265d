# file: src/compiler/nir/nir_conversion_builder.h
# fix: toward zero is upward only for a negative number
97s/src, 1)/src, 0)/
