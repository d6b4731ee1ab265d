# SPDX-License-Identifier: MIT

"""Small graphics shaders whose interfaces match, for the tests of pipelines."""

VERTEX = """#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
layout(location = 2) out vec4 unread;
void main() {
   first = tint * 2.0;
   second = position + tint;
   unread = position * tint;
   gl_Position = position;
}
"""

GEOMETRY = """#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 a[];
layout(location = 1) in vec4 b[];
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
void main() {
   for (int i = 0; i < 3; i++) {
      first = a[i];
      second = b[2 - i];
      gl_Position = gl_in[i].gl_Position;
      EmitVertex();
   }
}
"""

FRAGMENT = """#version 450
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
layout(location = 0) out vec4 colour;
layout(location = 1) out uint bits;
void main() {
   colour = first + sqrt(abs(second));
   bits = uint(gl_FragCoord.x) ^ 5u;
}
"""

CONTROL = """#version 450
layout(vertices = 3) out;
void main() {
   gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
   gl_TessLevelOuter[gl_InvocationID] = 2.0;
   gl_TessLevelInner[0] = 2.0;
}
"""

EVALUATION = """#version 450
layout(triangles) in;
void main() { gl_Position = gl_in[0].gl_Position * gl_TessCoord.x; }
"""

TASK = """#version 450
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;
taskPayloadSharedEXT float scale;
void main() { scale = 2.0; EmitMeshTasksEXT(1, 1, 1); }
"""

MESH = """#version 450
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;
layout(points, max_vertices = 1, max_primitives = 1) out;
taskPayloadSharedEXT float scale;
void main() {
   SetMeshOutputsEXT(1, 1);
   gl_MeshVerticesEXT[0].gl_Position = vec4(scale);
   gl_PrimitivePointIndicesEXT[0] = 0;
}
"""

BY_STAGE = {"vert": VERTEX, "tesc": CONTROL, "tese": EVALUATION, "geom": GEOMETRY,
            "frag": FRAGMENT, "task": TASK, "mesh": MESH}


def write(test, stem, *stages):
    """Writes a file for each stage, and returns the path that stands for their pipeline."""
    for stage in stages:
        test.write(f"{stem}.{stage}", BY_STAGE[stage])
    return f"{stem}/pipeline"
