/* SPDX-License-Identifier: MIT */

/* Vector comparisons, and the built-ins that choose by them. */

/*!
[config]
name: builtins selection

[test]
name: choose
kernel_name: choose
global_size: 2 0 0
arg_in: 2 buffer int4[2] -1104456544 3767676 1378249437 183936043 -1998356937 522721443 \
   -1385403337 -1006372164
arg_in: 3 buffer int4[2] -365505324 -985598748 2112140875 1176029191 513456369 -1974014455 \
   1518550768 360773224
arg_out: 0 buffer int4[4] -365505324 3767676 2112140875 1176029191 -299117344 3734764 1461988953 \
   173591595 513456369 522721443 1518550768 360773224 418085109 509253673 1604988660 335803964
arg_out: 1 buffer int[2] 5 5
!*/

kernel void choose(global int4 *out, global int *summary, global const int4 *x,
                   global const int4 *y)
{
   size_t i = get_global_id(0);
   int4 a = x[i], b = y[i], less = a < b;
   out[2 * i] = select(a, b, less);
   out[2 * i + 1] = bitselect(a, b, a >> 4);
   summary[i] = any(less) + 2 * all(less.xy) + 4 * all(a != b);
}
