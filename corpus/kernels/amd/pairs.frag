/* SPDX-License-Identifier: MIT */

/* Packed colours of which halves are missing, and some are the same in two attachments. */

#version 460

layout(location = 0) flat in vec4 tint;
layout(location = 1) flat in uvec4 names;
layout(location = 0) out mediump vec4 whole;
layout(location = 1) out mediump uvec4 labels;
layout(location = 2) out mediump vec4 signs;
layout(location = 3) out mediump vec4 shares;
layout(location = 4) out mediump uvec4 same_labels;
layout(location = 5) out mediump vec4 part;

void main()
{
   whole = tint;
   part.yz = tint.wx;
   labels = names;
   same_labels.xw = names.zy;
   signs.xw = tint.yz;
   shares.yz = tint.xw;
}
