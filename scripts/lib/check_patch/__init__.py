# SPDX-License-Identifier: MIT

"""scripts/check-patch. Start with command.py; docs/architecture.md has the outline."""
