# file: src/compiler/nir/nir_range_analysis.c
# fix: the sign bit depends on the bit size, and shifting a negative number makes it larger
1917s/2147483647/u_intN_max(q.scalar.def->bit_size)/
1920s/src\[0\]/src[0] <= u_intN_max(q.scalar.def->bit_size) ? src[0] : max/
