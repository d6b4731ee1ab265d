# file: src/compiler/nir/nir_lower_fp16_conv.c
# fix: a conversion from an integer is none of this pass's business
281s/)$/ || nir_alu_type_get_base_type(nir_intrinsic_src_type(intrin)) != nir_type_float)/
