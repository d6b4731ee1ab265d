# file: src/compiler/nir/nir_opt_algebraic.py
# exit: 0
# change: a new rule divides both sides of an equation by an odd number
171a\   (('ieq', ('imul', 'a@32', 25), 75), ('ieq', a, 3)),
