#version 450

layout(location = 0) in vec4 position;
layout(location = 1) in int i;

void main()
{
   dvec4 points[4] = {dvec4(1), dvec4(2), dvec4(3), dvec4(4)};
   points[i & 3].y = position.x;
   gl_Position = vec4(points[gl_VertexIndex & 3]);
}
