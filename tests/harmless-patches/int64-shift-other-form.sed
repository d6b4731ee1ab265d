# file: src/compiler/nir/nir_lower_int64.c
# exit: 0
# change: a lowering builds other instructions, with the same result
200s/nir_iadd_imm(b, y, -32)/nir_isub(b, nir_imm_int(b, 32), y)/
