/* SPDX-License-Identifier: MIT */

/* A struct of mixed widths is copied whole from the inputs. */

#version 460

struct Record { float weight; dvec3 place; ivec2 cell; double times[2]; };

layout(location = 0) flat in Record record;
layout(location = 0) out vec4 colour;
layout(location = 1) out ivec2 cell;

void main()
{
   Record mine = record;
   colour = vec4(mine.place.yz, mine.times[mine.cell.x & 1], mine.weight);
   cell = mine.cell;
}
