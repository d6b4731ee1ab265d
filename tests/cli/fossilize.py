# SPDX-License-Identifier: MIT

"""Writes Fossilize's stream archives, for tests and benchmarks."""

import base64
import json
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

MAGIC = b"\x81FOSSILIZEDB\0\0\0\x06"
HEADER_SIZE = 56
TAGS = {"samplers": 1, "setLayouts": 2, "pipelineLayouts": 3, "shaderModules": 4, "renderPasses": 5,
        "renderPasses2": 5, "graphicsPipelines": 6, "computePipelines": 7}
STAGES = {"vert": 0x1, "frag": 0x10, "comp": 0x20}


def name(number):
    return f"{number:016x}"


def compile_glsl(stage, source):
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "shader.spv"
        subprocess.run(["glslangValidator", "-V", "--quiet", "--stdin", "-S", stage, "-o", output],
                       input=f"#version 450\n{source}".encode(), check=True)
        return output.read_bytes()


def raw_entry(tag, number, payload, deflate=True, checksum=True, size=None):
    stored = zlib.compress(payload) if deflate else payload
    words = (len(stored), 2 if deflate else 1, zlib.crc32(stored) if checksum else 0,
             len(payload) if size is None else size)
    return f"{tag:024x}{number:016x}".encode() + struct.pack("<4I", *words) + stored


def entry(table, number, value, binary=None, **storage):
    payload = json.dumps({"version": 6, table: {name(number): value}}).encode()
    return raw_entry(TAGS[table], number, payload + (b"\0" + binary if binary else b""), **storage)


def varint(word):
    return bytes([word]) if word < 0x80 else bytes([word & 0x7f | 0x80]) + varint(word >> 7)


def module(number, code, as_text=False, **storage):
    value = {"flags": 0, "codeSize": len(code)}
    if as_text:
        value["code"] = base64.b64encode(code).decode()
        return entry("shaderModules", number, value, **storage)
    packed = b"".join(varint(word) for word, in struct.iter_unpack("<I", code))
    value |= {"varintOffset": 0, "varintSize": len(packed)}
    return entry("shaderModules", number, value, packed, **storage)


def stage(kind, number, constants=None, **more):
    """`constants` has a 32-bit value for each id."""
    value = {"flags": 0, "stage": STAGES[kind], "module": name(number), "name": "main"} | more
    if constants:
        data = struct.pack(f"<{len(constants)}I", *constants.values())
        value["specializationInfo"] = {
            "dataSize": len(data), "data": base64.b64encode(data).decode(),
            "mapEntries": [{"constantID": key, "offset": 4 * i, "size": 4}
                           for i, key in enumerate(constants)]}
    return value


def binding(number, kind, count=1, **more):
    return {"binding": number, "descriptorType": kind, "descriptorCount": count,
            "stageFlags": 0x7fffffff} | more


def layout(number, *bindings, **more):
    """A set's layout, and a pipeline's with that one set, both under one hash."""
    return (entry("setLayouts", number, {"flags": 0, "bindings": list(bindings)} | more) +
            entry("pipelineLayouts", number, {"flags": 0, "setLayouts": [name(number)]}))


def compute(number, layout_number, shader):
    return entry("computePipelines", number,
                 {"flags": 0, "layout": name(layout_number), "stage": shader})


def archive(*entries):
    return MAGIC + b"".join(entries)
