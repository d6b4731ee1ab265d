# file: src/compiler/nir/nir_lower_wrmasks.c
# fix: a run of lanes is cut to a width that NIR has
42s/= \(.*\);/= nir_round_down_components(\1);/
