# file: src/gallium/drivers/r600/sfn/sfn_nir_lower_64bit.cpp
# exit: 0
# change: a driver's pass loses one of its known bugs, and keeps the others
646s/nir_intrinsic_align_offset(intr)/(& + 16) % nir_intrinsic_align_mul(intr)/
