kernel void choose(global int *out, global const float *x)
{
   out[0] = x[0] > 0.0f ? 5 : 3;
}
