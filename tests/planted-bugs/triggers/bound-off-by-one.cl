/* The hash is one to one, and only if all its bits are set is the sum above the limit. */
kernel void k(global uint *out, global const uint *in)
{
   size_t i = get_global_id(0);
   uint h = in[i];
   h ^= h << 13;
   h ^= h >> 17;
   h ^= h << 5;
   out[i] = min((h & 0xffff) + (h >> 16), 0x1fffdu);
}
