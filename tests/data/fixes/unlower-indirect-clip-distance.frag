#version 450

in float gl_ClipDistance[8];
layout(location = 0) flat in int i;
layout(location = 0) out float distance;

void main()
{
   distance = gl_ClipDistance[i & 1];
}
