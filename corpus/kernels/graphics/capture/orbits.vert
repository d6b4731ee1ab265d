/* SPDX-License-Identifier: MIT */

/* Bodies advance in doubles and are captured, beside a float. */

#version 460

layout(location = 0) in dvec4 place_and_mass;
layout(location = 2) in dvec3 velocity;
layout(location = 4) in float age;
layout(push_constant) uniform Step { float dt; };
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out dvec4 next_place;
layout(location = 2, xfb_buffer = 0, xfb_offset = 32) out dvec3 next_velocity;
layout(location = 4, xfb_buffer = 0, xfb_offset = 56) out float next_age;

void main()
{
   next_place = place_and_mass + dvec4(velocity * dt, 0);
   next_velocity = velocity - place_and_mass.xyz * dt;
   next_age = age + dt;
}
