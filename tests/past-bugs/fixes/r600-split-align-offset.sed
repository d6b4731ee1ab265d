# file: src/gallium/drivers/r600/sfn/sfn_nir_lower_64bit.cpp
# fix: the second half of a split 64-bit UBO load is 16 bytes further on, modulo align_mul
646s/nir_intrinsic_align_offset([a-z0-9_]*)/(& + 16) % nir_intrinsic_align_mul(intr)/
