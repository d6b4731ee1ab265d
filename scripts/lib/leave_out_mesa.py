# SPDX-License-Identifier: MIT
"""Takes Mesa's own targets out of what a build folder builds and installs by default.

Mesa configures some of its compilers only along with a driver or with tools, and Meson has no
setting that keeps a subproject's targets out of `ninja` and `meson install`. So Meson runs this
after each configuration. What nircheck links is still built, and so is any target that is named.
"""

import os
import pickle
import re
import shlex
import sys
from pathlib import Path


def replace(path: Path, content: bytes) -> None:
    """Keeps the file's times, from which ninja tells whether to configure again."""
    status = path.stat()
    new = path.with_name(path.name + ".new")
    new.write_bytes(content)
    os.utime(new, ns=(status.st_atime_ns, status.st_mtime_ns))
    new.replace(path)


def trim_default_targets(build_ninja: Path) -> None:
    def without_mesa(rule: re.Match[bytes]) -> bytes:
        return re.sub(rb" subprojects/(\$.|[^ ])*", b"", rule[0])

    replace(build_ninja, re.sub(rb"(?m)^build all: phony .*", without_mesa,
                                build_ninja.read_bytes()))


def trim_installed_files(install_dat: Path) -> None:
    """Does what `meson install --skip-subprojects` would."""
    plan = pickle.loads(install_dat.read_bytes())
    for entries in vars(plan).values():
        if isinstance(entries, list):
            entries[:] = [entry for entry in entries if not getattr(entry, "subproject", None)]
    replace(install_dat, pickle.dumps(plan))


def main() -> None:
    # The list of files to install is a pickle of Meson's own classes.
    if "mesonbuild" not in sys.modules:
        meson = shlex.split(os.environ["MESONINTROSPECT"])[:-1]
        os.execvp(meson[0], [*meson, "runpython", __file__])

    build = Path(os.environ["MESON_BUILD_ROOT"])
    try:
        trim_default_targets(build / "build.ninja")
        trim_installed_files(build / "meson-private" / "install.dat")
    except (OSError, TypeError, pickle.PickleError) as error:
        print(f"warning: {error}; give `meson install` --no-rebuild --skip-subprojects")


if __name__ == "__main__":
    main()
