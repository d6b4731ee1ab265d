/* SPDX-License-Identifier: MIT */

/* A shader that only discards and stores, and so exports nothing. */

#version 460

layout(location = 0) flat in uint slot;
layout(binding = 0) buffer Out { uint hits[4]; };

void main()
{
   if ((int(gl_FragCoord.x) & 1) == 0)
      discard;
   atomicOr(hits[slot & 3u], 1u << (int(gl_FragCoord.y) & 7));
}
