# file: src/compiler/nir/nir_opt_uub.c
# fix: imax has become umax in `op`, and not in the instruction
196s/alu->op == nir_op_umax/op == nir_op_umax/
