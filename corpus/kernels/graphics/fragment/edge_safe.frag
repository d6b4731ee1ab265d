/* SPDX-License-Identifier: MIT */

/* One macro moves all inputs inside the primitive, whatever their qualifiers. */

#version 460
#define INSIDE(input) interpolateAtCentroid(input)

layout(location = 0) in vec4 layers[2];
layout(location = 2) flat in vec4 face_colour;
layout(location = 3) centroid in float coverage;
layout(location = 4) flat in uint top;
layout(location = 0) out vec4 colour;

void main()
{
   colour = INSIDE(layers[top & 1]) * INSIDE(face_colour) + INSIDE(coverage);
   colour += interpolateAtSample(layers[0], 0) - layers[1];
}
