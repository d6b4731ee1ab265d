/* SPDX-License-Identifier: MIT */

/* A struct of mixed widths is one varying. */

#version 460

struct Record { float weight; dvec3 place; ivec2 cell; double times[2]; };

layout(location = 0) in dvec3 place;
layout(location = 2) in vec4 position;
layout(location = 0) flat out Record record;

void main()
{
   record = Record(position.w, place, ivec2(gl_VertexIndex, 7), double[](place.x * 2, place.z));
   gl_Position = position;
}
