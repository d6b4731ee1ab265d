#version 450

layout(location = 0) in vec4 position;
layout(location = 1) in int i;

void main()
{
   dvec4 near[4] = {dvec4(1), dvec4(2), dvec4(3), dvec4(4)};
   dvec4 far[4] = {dvec4(5), dvec4(6), dvec4(7), dvec4(8)};
   near[i & 3] = position;
   far[i & 3] = -position;
   gl_Position = vec4(near[gl_VertexIndex & 3] + 2 * far[gl_VertexIndex & 3]);
}
