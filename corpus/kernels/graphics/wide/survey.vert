/* SPDX-License-Identifier: MIT */

/* Control points in doubles go to tessellation. */

#version 460

layout(location = 0) in dvec3 point;
layout(location = 2) in double error;
layout(location = 0) out dvec3 out_point;
layout(location = 2) out double out_error;

void main()
{
   out_point = point;
   out_error = error;
}
