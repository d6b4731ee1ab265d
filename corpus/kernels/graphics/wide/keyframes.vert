/* SPDX-License-Identifier: MIT */

/* An array of double attributes is indexed by a push constant. */

#version 460

layout(location = 0) in dvec3 frames[3];
layout(location = 6) in double weight;
layout(push_constant) uniform Time { uint frame; };

void main()
{
   uint now = frame % 3, next = (now + 1) % 3;
   gl_Position = vec4(frames[now] + (frames[next] - frames[now]) * weight, 1);
}
