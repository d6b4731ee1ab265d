#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Other { uint other[]; };

uint stir(uint a, uint b) { return a > 9u ? a ^ b : a + b; }

void main()
{
   uint i = gl_GlobalInvocationID.x, sum = 3u;
   for (uint round = 0u; round < (other[i] & 3u) + 1u; round++) {
      if (sum == 77u)
         continue;
      sum = stir(sum * data[i] + 11u, other[i]);
   }
   data[i] = sum;
}
