/* SPDX-License-Identifier: MIT */

/* Structs passed to and returned from functions. */

/*!
[config]
name: copies returned

[test]
name: bounds
kernel_name: bounds
global_size: 2 0 0
arg_in: 1 buffer int2[6] 1012639287 1981039528 -585735360 -500594797 -756360897 -83526161 \
   -102434428 1177773187 435290790 -10384359 -1315604688 -756016817
arg_out: 0 buffer int[8] -756360897 -500594797 1012639287 1981039528 -1315604688 -756016817 \
   435290790 1177773187
!*/

struct box {
   int left, top, right, bottom;
};

struct box point_box(int2 p)
{
   struct box b = {p.x, p.y, p.x, p.y};
   return b;
}

struct box join(struct box a, struct box b)
{
   a.left = min(a.left, b.left);
   a.top = min(a.top, b.top);
   a.right = max(a.right, b.right);
   a.bottom = max(a.bottom, b.bottom);
   return a;
}

kernel void bounds(global struct box *out, global const int2 *corners)
{
   size_t i = get_global_id(0);
   struct box b = point_box(corners[3 * i]);
   for (int c = 1; c < 3; c++)
      b = join(b, point_box(corners[3 * i + c]));
   out[i] = b;
}
