kernel void at_least(global int *out, global const uchar *in)
{
   out[0] = max((int)in[0], 300);
}
