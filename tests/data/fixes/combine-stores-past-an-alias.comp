#version 450

layout(binding = 0) buffer Data { uint i, j; uvec2 result; };

void main()
{
   uint chosen = i & 1, read = j & 1;
   uvec2 points[2];
   points[1] = uvec2(0);
   points[0].x = 1;
   points[chosen] = uvec2(2);
   points[0].y = 3;
   result = points[read];
}
