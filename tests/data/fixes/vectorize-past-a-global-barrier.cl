__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void from_the_neighbour(global int *a, global int *restrict out)
{
   size_t i = get_local_id(0);
   int mine = a[i];
   a[i] = mine + 1;
   barrier(CLK_GLOBAL_MEM_FENCE);
   out[i] = a[i + 1];
}
