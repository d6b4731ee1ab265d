#version 450

layout(binding = 0) uniform samplerCubeArray sky;
layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 colour;

void main()
{
   colour = textureLod(sky, vec4(direction, 1e8), 0.0);
}
