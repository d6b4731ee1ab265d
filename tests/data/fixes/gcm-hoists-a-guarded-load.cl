kernel void guarded(global int *out, constant int *table)
{
   uint i = get_global_id(0) * 1000;
   if (i < 2)
      out[0] = table[i];
   out[2] = 1;
   if (i < 4)
      out[1] = table[i];
}
