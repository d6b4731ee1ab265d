kernel void bound(global int *out, global const uchar *in) { out[0] = max((int)in[0], 300); }
kernel void copy(global int *p) { p[0] = p[1]; }
kernel void add(global int *p) { p[0] = p[1] + p[2]; }
