/* SPDX-License-Identifier: MIT */

/* A fragment shader that exports nothing, and discards nothing. */

#version 460

layout(binding = 0) buffer Count { uint fragments; };

void main()
{
   atomicAdd(fragments, 1u);
}
