/* One XOR, among loops, a goto and other stores. */
kernel void tangle(global uint *out, global const uint *in, uint n, local uint *spare)
{
   uint i = get_global_id(0), sum = 3, rounds = n & 3;
   if (in[i] & 1)
      goto inside;
   while (rounds) {
      sum += in[i] * 5;
inside:
      sum = (sum ^ in[i]) + 17;
      rounds /= 2;
   }
   spare[get_local_id(0)] = sum * n;
   out[i] = sum + spare[get_local_id(0)];
}
