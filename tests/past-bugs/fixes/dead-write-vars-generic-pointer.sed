# file: src/compiler/nir/nir_opt_dead_write_vars.c
# fix: a generic pointer may be shared without being so
271s/nir_deref_mode_is/nir_deref_mode_must_be/
