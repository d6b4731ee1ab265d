#version 450

layout(binding = 0) volatile buffer Flags { uint done; };

void main()
{
   done = 1;
}
