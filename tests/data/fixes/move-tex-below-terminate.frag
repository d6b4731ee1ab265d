#version 450

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main()
{
   vec4 texel = texture(picture, uv);
   if ((int(gl_FragCoord.x) & 1) == 0)
      discard;
   colour = texel;
}
