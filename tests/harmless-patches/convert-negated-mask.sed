# file: src/compiler/nir/nir_conversion_builder.h
# exit: 0
# change: a builder helper, of a pass with known bugs, makes its mask by negation
197s/nir_inot(b, nir_isub(b, adjust, one))/nir_ineg(b, adjust)/
