kernel void signs(global float *x)
{
   x[get_global_id(0)] = sign(x[get_global_id(0)]);
}
